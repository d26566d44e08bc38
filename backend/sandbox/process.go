package sandbox

import (
	"cmp"
	"context"
	"slices"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/link"
)

// Exec starts a process as the person. Closing it before it ends kills it.
func (m *Manager) Exec(ctx context.Context, name string, command api.Command) (*link.Process, error) {
	defer m.HoldAwake(name)()
	b, s, err := m.running(ctx, name)
	if err != nil {
		return nil, err
	}
	if command.Agent {
		definition, err := agent.Find(s.record.Agent)
		if err = cmp.Or(err, awaitsSetup(s.record, s.record.Agent)); err != nil {
			return nil, err
		}
		command.Argv, command.Agent = slices.Concat(definition.Command, command.Argv), definition.Gate != api.GateNone
	}
	return m.startTracked(b, s, command, link.OpRun, link.Run{Argv: command.Argv, Stdin: command.Stdin, TTY: command.TTY})
}

// Attach joins one of a sandbox's terminals, which runs on when it is closed.
func (m *Manager) Attach(ctx context.Context, name, terminal string, attach api.Attach) (*link.Process, error) {
	b, s, err := m.running(ctx, name)
	if err != nil {
		return nil, err
	}
	program, id, err := terminalOf(s.record, terminal)
	if err != nil {
		return nil, err
	}
	definition, err := agent.Find(program)
	if err = cmp.Or(err, awaitsSetup(s.record, program)); err != nil {
		return nil, err
	}
	command := api.Command{Argv: definition.Command, Agent: definition.Gate != api.GateNone, TTY: &attach.Size}
	return m.startTracked(b, s, command, link.OpTerminal, link.Terminal{ID: id, Argv: m.agentCommand(b, definition), Attach: attach})
}
