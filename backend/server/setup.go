package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/egress"
	"paddock/backend/secret"
	"paddock/backend/share"
)

type byID struct {
	ID string `path:"id"`
}

type byIDWith[T any] struct {
	ID   string `path:"id"`
	Body T
}

func (s *Server) routeSetUp() {
	type engineQuery struct {
		Endpoint string `query:"endpoint"`
	}
	type machineQuery struct {
		Endpoint  string        `query:"endpoint"`
		Isolation api.Isolation `query:"isolation" enum:"container,host"`
	}
	type folderQuery struct {
		Prefix string `query:"prefix" maxLength:"4096"`
	}
	handle(s, "runChecks", "GET "+local+"/checks", func(ctx context.Context, in *engineQuery) ([]api.Check, error) {
		return s.Checker.Run(ctx, in.Endpoint), nil
	})
	handle(s, "getMachine", "GET "+local+"/machine", func(ctx context.Context, in *machineQuery) (api.Machine, error) {
		return s.Sandboxes.Machine(ctx, in.Isolation, in.Endpoint)
	})
	handle(s, "completeFolder", "GET "+local+"/folders", func(_ context.Context, in *folderQuery) ([]string, error) {
		return share.Complete(in.Prefix), nil
	})
	handle(s, "setUpImage", "POST "+local+"/jobs", func(ctx context.Context, in *body[api.SetUpImage]) (api.Job, error) {
		return s.Images.SetUp(ctx, in.Body)
	})
	perform(s, "cancelJob", "POST "+local+"/jobs/{id}/cancel", func(_ context.Context, in *byID) error { return s.Images.Cancel(in.ID) })

	perform(s, "setAgentKey", "PUT "+local+"/agents/{id}/key", func(ctx context.Context, in *byIDWith[api.AgentKey]) error {
		defer s.Sandboxes.Refresh(ctx)
		return s.Access.Set(in.ID, in.Body)
	})
	perform(s, "clearAgentKey", "DELETE "+local+"/agents/{id}/key", func(ctx context.Context, in *byID) error {
		defer s.Sandboxes.Refresh(ctx)
		return s.Access.Clear(in.ID)
	})
	handle(s, "listSecrets", "GET "+local+"/secrets", func(context.Context, *none) ([]api.Secret, error) { return s.Vault.List(), nil })
	perform(s, "setSecret", "PUT "+local+"/secrets/{id}", s.setSecret)
	perform(s, "deleteSecret", "DELETE "+local+"/secrets/{id}", func(ctx context.Context, in *byID) error {
		defer s.Sandboxes.Refresh(ctx)
		found, err := s.Vault.Delete(func(key secret.Secret) bool { return key.ID == in.ID })
		if err == nil && !found {
			err = api.Errorf(api.CodeNotFound, "There is no key named %.80q.", in.ID).Then("List them with `paddock secret ls`.")
		}
		return err
	})
}

func (s *Server) setSecret(ctx context.Context, in *byIDWith[api.SetSecret]) (err error) {
	key := secret.Secret{Secret: api.Secret{ID: in.ID, Env: in.Body.Env}, Value: in.Body.Value}
	for _, host := range in.Body.Hosts {
		target, err := egress.ParseTarget(host)
		if err != nil {
			return err
		}
		key.Hosts = append(key.Hosts, target.String())
	}
	if key.Sandbox, _, err = s.scope(in.Body.Sandbox); err != nil {
		return err
	}
	defer s.Sandboxes.Refresh(ctx)
	return s.Vault.Set(key)
}
