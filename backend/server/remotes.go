package server

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"paddock/backend/api"
)

func (s *Server) routeRemotes() {
	const remotes = "/v1/remotes"
	type gift struct {
		Name string `path:"name"`
		ID   string `path:"id"`
		Body api.GiveSecret
	}
	type removal struct {
		Name string `path:"name"`
		api.RemoveRemote
	}
	handle(s, "listRemotes", "GET "+remotes, func(context.Context, *none) ([]api.Remote, error) { return s.Remotes.List() })
	handle(s, "addRemote", "POST "+remotes, func(ctx context.Context, in *body[api.AddRemote]) (api.Remote, error) {
		return s.Remotes.Add(ctx, in.Body)
	})
	perform(s, "removeRemote", "DELETE "+remotes+"/{name}", func(ctx context.Context, in *removal) error {
		if in.Clean {
			if err := s.cleanCluster(ctx, in.Name, in.Force); err != nil {
				return err
			}
		}
		return s.Remotes.Remove(ctx, in.Name)
	})
	handle(s, "reconnectRemote", "POST "+remotes+"/{name}/reconnect",
		func(ctx context.Context, in *namedWith[api.Reconnect]) (api.Remote, error) {
			return s.Remotes.Reconnect(ctx, in.Name, in.Body)
		})
	perform(s, "giveSecret", "PUT "+remotes+"/{name}/secrets/{id}", func(ctx context.Context, in *gift) error {
		return s.giveSecret(ctx, in.Name, in.ID, in.Body.Sandboxes)
	})
	handle(s, "changeMachineSettings", "PATCH "+local+"/settings", s.changeSettings)
	s.routeClusters()
	s.routeDevices()
	s.routeForwarding()
}

// giveSecret is the one way by which a stored key leaves this computer.
func (s *Server) giveSecret(ctx context.Context, name, id string, sandboxes []string) error {
	peer, err := s.Remotes.Find(name)
	if err != nil {
		return err
	}
	key, err := s.Vault.Reveal(id)
	if err != nil {
		return err
	}
	given := api.SetSecret{Env: key.Env, Hosts: key.Hosts, Value: key.Value, Sandboxes: sandboxes}
	if key.Workspace != "" {
		given.Workspace = &key.Workspace
	}
	// One that is limited here starts with no sandbox there. Any other keeps the grants of the key that it replaces.
	if len(sandboxes) == 0 && key.Limited {
		given.All = new(false)
	}
	if err := peer.Call(ctx, http.MethodPut, local+"/secrets/"+url.PathEscape(key.ID), given, nil); err != nil {
		return err
	}
	if key.Limited || len(sandboxes) > 0 {
		return nil
	}
	// A gateway's key is of no use to an agent without the gateway's address.
	for _, agent := range s.Access.List() {
		if agent.BaseURL != "" && s.keyOf(agent) == key.ID {
			if err := peer.Call(ctx, http.MethodPut, local+"/agents/"+url.PathEscape(agent.ID)+"/key",
				api.AgentKey{BaseURL: agent.BaseURL}, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// keyOf is the id of the key that an agent uses in every sandbox, if it has one.
func (s *Server) keyOf(agent api.Agent) string {
	shared := s.Vault.Granted("")
	for _, env := range agent.KeyEnvs {
		if at := slices.IndexFunc(shared, func(key api.Secret) bool { return key.Env == env }); at >= 0 {
			return shared[at].ID
		}
	}
	return ""
}
