package network

import (
	"context"
	"net"
	"slices"
	"strconv"

	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/sandbox"
)

// HostRules edits the rules for hosts, of one sandbox or, for the empty name, of all.
type HostRules struct {
	Sandboxes *sandbox.Manager
	Relay     *relay.Relay
}

func (h HostRules) scope(name string) (relay.Grant, []*sandbox.Sandbox, error) {
	if name == "" {
		return relay.Grant{}, h.Sandboxes.All(), nil
	}
	s, err := h.Sandboxes.Find(name)
	switch {
	case err != nil:
		return relay.Grant{}, nil, err
	case !s.Can().Relay:
		return relay.Grant{}, nil, errHost
	}
	return sandbox.Of[*Feature](s).grant(), []*sandbox.Sandbox{s}, nil
}

// List returns the rules that hold for a sandbox, or the global ones.
func (h HostRules) List(name string) ([]api.HostRule, error) {
	grant, _, err := h.scope(name)
	if err != nil {
		return nil, err
	}
	return h.Relay.Rules.List(grant), nil
}

// Put adds a rule, or replaces the one for its sandbox and host. It applies at once.
func (h HostRules) Put(ctx context.Context, rule api.HostRule) (api.HostRule, error) {
	grant, sandboxes, err := h.scope(rule.Sandbox)
	if err != nil {
		return rule, err
	}
	rule.Sandbox = grant.Sandbox
	if rule, err = h.Relay.Rules.Put(rule); err != nil {
		return rule, err
	}
	sandbox.Refresh(ctx, sandboxes...)
	_, text, _ := net.SplitHostPort(rule.Host)
	number, _ := strconv.Atoi(text)
	for _, s := range sandboxes {
		if taken := sandbox.Of[*Feature](s).taken.Load(); rule.Local && taken != nil && slices.Contains(*taken, number) {
			return rule, api.Errorf(api.CodeConflict, "The rule is stored, but a program inside has port %d, so it answers only as %s.",
				number, rule.Host).Then("Stop that program, and add the rule again.")
		}
	}
	return rule, nil
}

// Delete takes a host off a sandbox's list, or off the global one.
func (h HostRules) Delete(ctx context.Context, name, host string) error {
	grant, sandboxes, err := h.scope(name)
	if err == nil {
		err = h.Relay.Rules.Delete(grant, host)
	}
	if err == nil {
		sandbox.Refresh(ctx, sandboxes...)
	}
	return err
}
