package sandbox

import (
	"cmp"

	"paddock/backend/api"
	"paddock/backend/egress"
	"paddock/backend/link"
	"paddock/backend/store"
)

var errHostNetwork = api.Errorf(api.CodeInvalid, "A sandbox with host isolation uses this computer's network as it is.").Then("Use a container to limit it.")

type network struct{}

func netMode(record store.Sandbox) api.NetMode { return cmp.Or(record.Net, api.NetAsk) }

func (m *Manager) ports(*box) []api.Port { return []api.Port{} }

func (m *Manager) greetNetwork(_ store.Sandbox, hello *link.Hello) {
	hello.CAs, hello.Env = m.parts.Relay.Authorities(), append(hello.Env, egress.Environment()...)
}

func (m *Manager) serveNetwork(*box, *link.Session) {}

func (m *Manager) changeNetwork(*box, api.ChangeSandbox) error { return nil }

func (m *Manager) endNetwork(*box) {}

func (m *Manager) forgetNetwork(*box) {}
