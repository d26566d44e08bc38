package sandbox

import (
	"net"
	"slices"
	"strconv"
	"sync"

	"paddock/backend/api"
	"paddock/backend/network/relay"
)

// contained finds a sandbox whose network Paddock controls.
func (m *Manager) contained(name string) (*box, error) {
	b, err := m.find(name)
	if err == nil && m.read(b).record.Isolation == api.Host {
		return nil, errHostNetwork
	}
	return b, err
}

// scopeOf is the grant of one sandbox, and that sandbox. The empty name stands for all.
func (m *Manager) scopeOf(name string) (relay.Grant, []*box, error) {
	if name == "" {
		return relay.Grant{}, m.all(), nil
	}
	b, err := m.contained(name)
	if err != nil {
		return relay.Grant{}, nil, err
	}
	return m.grant(b), []*box{b}, nil
}

// HostRules lists the rules that hold for a sandbox, or the global ones for the empty name.
func (m *Manager) HostRules(name string) ([]api.HostRule, error) {
	grant, _, err := m.scopeOf(name)
	if err != nil {
		return nil, err
	}
	return m.parts.Relay.Rules.List(grant), nil
}

// PutHostRule adds a rule, or replaces the one for its sandbox and host. It applies at once.
func (m *Manager) PutHostRule(rule api.HostRule) (api.HostRule, error) {
	grant, boxes, err := m.scopeOf(rule.Sandbox)
	if err != nil {
		return rule, err
	}
	rule.Sandbox = grant.Sandbox
	if rule, err = m.parts.Relay.Rules.Put(rule); err != nil {
		return rule, err
	}
	_, text, _ := net.SplitHostPort(rule.Host)
	port, _ := strconv.Atoi(text)
	if taken := m.spreadLocals(boxes); rule.Local && slices.Contains(taken, port) {
		return rule, api.Errorf(api.CodeConflict, "The rule is stored, but a program inside has port %d, so it answers only as %s.", port, rule.Host).
			Then("Stop that program, and add the rule again.")
	}
	return rule, nil
}

// DeleteHostRule takes a host off a sandbox's list, or off the global one.
func (m *Manager) DeleteHostRule(name, host string) error {
	grant, boxes, err := m.scopeOf(name)
	if err == nil {
		err = m.parts.Relay.Rules.Delete(grant, host)
	}
	if err == nil {
		m.spreadLocals(boxes)
	}
	return err
}

func (m *Manager) spreadLocals(boxes []*box) []int {
	taken := make([][]int, len(boxes))
	var sends sync.WaitGroup
	for i, b := range boxes {
		sends.Go(func() { taken[i] = m.sendLocals(b) })
	}
	sends.Wait()
	return slices.Concat(taken...)
}

// Traffic lists the hosts that a sandbox has wanted, the latest first.
func (m *Manager) Traffic(name string) ([]api.Traffic, error) {
	b, err := m.contained(name)
	if err != nil {
		return nil, err
	}
	return m.parts.Relay.Traffic.List(m.read(b).record.Name)
}
