package server

import (
	"context"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox"
)

func (s *Server) routeSecrets() {
	perform(s, "setAgentKey", "PUT "+local+"/agents/{id}/key", func(ctx context.Context, in *byIDWith[api.AgentKey]) error {
		defer s.announceKeys(ctx)
		return s.Access.Set(in.ID, in.Body)
	})
	perform(s, "clearAgentKey", "DELETE "+local+"/agents/{id}/key", func(ctx context.Context, in *byID) error {
		defer s.announceKeys(ctx)
		return s.Access.Clear(in.ID)
	})
	handle(s, "listSecrets", "GET "+local+"/secrets", func(context.Context, *none) ([]api.Secret, error) { return s.Vault.List(), nil })
	handle(s, "listSecretPresets", "GET "+local+"/secret-presets", func(context.Context, *none) ([]api.SecretPreset, error) {
		return secret.Presets(), nil
	})
	perform(s, "setSecret", "PUT "+local+"/secrets/{id}", s.setSecret)
	perform(s, "grantSecret", "PATCH "+local+"/secrets/{id}", s.grantSecret)
	perform(s, "deleteSecret", "DELETE "+local+"/secrets/{id}", func(ctx context.Context, in *byID) error {
		defer s.announceKeys(ctx)
		found, err := s.Vault.Delete(func(key secret.Secret) bool { return key.ID == in.ID })
		if err == nil && !found {
			err = secret.NotFound(in.ID)
		}
		return err
	})
	handle(s, "importSecrets", "POST "+local+"/secrets", s.importSecrets)
	handle(s, "unlockKeyring", "POST "+local+"/keyring/unlock", func(context.Context, *none) (api.Keys, error) {
		s.Vault.Unlock()
		return s.Vault.Keys(), nil
	})
}

// announceKeys tells the sandboxes and the clients, even if the caller has left.
func (s *Server) announceKeys(ctx context.Context) {
	sandbox.Refresh(ctx, s.Sandboxes.All()...)
	s.Relay.Reconsider()
}

func (s *Server) setSecret(ctx context.Context, in *byIDWith[api.SetSecret]) (err error) {
	request := in.Body
	if request.Sandbox != "" {
		request.Sandboxes = append(request.Sandboxes, request.Sandbox)
	}
	if request.Hosts, err = keyHosts(request.Hosts); err != nil {
		return err
	}
	if request.Sandboxes, err = s.grantees(request.Sandboxes); err != nil {
		return err
	}
	key, err := s.Vault.Plan(in.ID, request)
	if err != nil {
		return err
	}
	defer s.announceKeys(ctx)
	return s.Vault.Set(key)
}

func (s *Server) grantSecret(ctx context.Context, in *byIDWith[api.GrantSecret]) (err error) {
	grant := in.Body
	if grant.Grant, err = s.grantees(grant.Grant); err != nil {
		return err
	}
	for i, name := range grant.Revoke {
		sandbox, err := s.scope(name)
		if err != nil {
			return err
		}
		grant.Revoke[i] = sandbox.Name
	}
	defer s.announceKeys(ctx)
	return s.Vault.Grant(in.ID, grant)
}

func (s *Server) importSecrets(ctx context.Context, in *body[api.ImportSecrets]) (_ []api.ImportedSecret, err error) {
	request := in.Body
	if request.Hosts, err = keyHosts(request.Hosts); err != nil {
		return nil, err
	}
	if request.Sandboxes, err = s.grantees(request.Sandboxes); err != nil {
		return nil, err
	}
	defer s.announceKeys(ctx)
	return s.Vault.Import(request)
}

func keyHosts(given []string) (hosts []string, err error) {
	for i, host := range given {
		target, err := keyTarget(strings.TrimSpace(host))
		if err != nil {
			// Not quoted: it may be an address with a password, or the key itself.
			return nil, api.Errorf(api.CodeInvalid, "Host number %d is not a host.", i+1).
				Then("Write it like api.example.com or api.example.com:8443, or paste its https address, with no wildcard.")
		}
		if !slices.Contains(hosts, target.String()) {
			hosts = append(hosts, target.String())
		}
	}
	return hosts, nil
}

// keyTarget reads a host, or takes it from a pasted address to which the relay would send a key.
func keyTarget(text string) (relay.Target, error) {
	target, address, err := relay.ParseURL(text)
	switch {
	case err != nil || address.Scheme != "https" && target.Host != relay.ComputerHost:
		return relay.ParseTarget(text)
	case address.Port() == "" && address.Scheme == "https":
		target.Port = ""
	}
	return target, nil
}

// grantees spells the names as their sandboxes do.
func (s *Server) grantees(given []string) (names []string, err error) {
	for _, name := range given {
		sandbox, err := s.Sandboxes.Get(name)
		if err != nil {
			return nil, err
		}
		if sandbox.Isolation == api.Host {
			return nil, api.Errorf(api.CodeInvalid, "The sandbox %s has host isolation, so no relay can add a key for it.", sandbox.Name).
				Then("Use a container.")
		}
		names = append(names, sandbox.Name)
	}
	return names, nil
}
