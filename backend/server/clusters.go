package server

import (
	"context"
	"net/http"
	"slices"

	"paddock/backend/api"
	"paddock/backend/remote"
	"paddock/backend/remote/cluster"
)

func (s *Server) routeClusters() {
	type source struct {
		Kubeconfig string `query:"kubeconfig" maxLength:"32768" doc:"As KUBECONFIG would name it; by default the service's own."`
	}
	handle(s, "listKubeContexts", "GET /v1/remotes/contexts", func(_ context.Context, in *source) ([]api.KubeContext, error) {
		return cluster.Contexts(in.Kubeconfig)
	})
	handle(s, "planCluster", "POST /v1/remotes/plan", func(ctx context.Context, in *body[api.AddRemote]) (api.ClusterPlan, error) {
		return s.Remotes.PlanCluster(ctx, in.Body)
	})
}

// cleanCluster leaves nothing of Paddock's in a remote's namespace. Unless forced, it refuses while that would lose work.
func (s *Server) cleanCluster(ctx context.Context, name string, force bool) error {
	peer, err := s.Remotes.Find(name)
	if err != nil {
		return err
	}
	return peer.Clean(ctx, func() error {
		err := s.emptyRemote(ctx, peer, force)
		if err == nil || force || ctx.Err() != nil {
			return ctx.Err()
		}
		cause := api.AsError(err)
		if cause.Code == api.CodeUnapplied {
			return cause.Then("Bring that work back first, or lose it with `paddock remote rm %s --clean --force`.", peer.Name)
		}
		return api.Errorf(api.CodeUnapplied, "Paddock cannot tell whether work would be lost. %s", cause.Message).
			Then("Try again, or delete whatever is there with `paddock remote rm %s --clean --force`.", peer.Name)
	})
}

// emptyRemote removes a remote's sandboxes as `paddock rm` does, which also drops what this computer keeps of them.
func (s *Server) emptyRemote(ctx context.Context, peer *remote.Peer, force bool) error {
	if err := peer.Refresh(ctx); err != nil {
		return err
	}
	// Those that may refuse go first, so that a refusal leaves the others.
	var names []string
	for _, sandbox := range peer.Sandboxes() {
		at := len(names)
		if !force {
			pending, err := s.RemoteCopies.At(peer.Name, peer, sandbox.Name).Pending(ctx, false)
			if err != nil || len(pending.Changes)+len(pending.Commits) > 0 {
				at = 0
			}
		}
		names = slices.Insert(names, at, sandbox.Name)
	}
	for _, name := range names {
		if err := s.RemoteCopies.At(peer.Name, peer, name).Remove(ctx, force); err != nil && !api.HasCode(err, api.CodeNotFound) {
			return err
		}
	}
	// A workspace outlasts its sandbox, and has no other copy.
	var storage api.Storage
	if err := peer.Call(ctx, http.MethodGet, local+"/storage", nil, &storage); err != nil {
		return err
	}
	for _, item := range storage.Items {
		if item.Kind == api.StoredWorkspace && item.Size > 0 {
			return api.Errorf(api.CodeUnapplied, "The workspace %.100q on %s holds files that are nowhere else.", item.Name, peer.Name)
		}
	}
	return nil
}
