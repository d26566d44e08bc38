// Package commands runs things in a sandbox: commands, terminals and tools, each behind its approval, its checkpoint and its masks.
package commands

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"paddock/backend/agent"
	"paddock/backend/agent/mcptools"
	"paddock/backend/api"
	"paddock/backend/folder/browse"
	"paddock/backend/folder/undo"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/agents"
	"paddock/backend/sandbox/folders"
	"paddock/backend/sandbox/history"
	"paddock/backend/sandbox/setup"
	"paddock/backend/store"
)

// Feature is what runs in one sandbox.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	History *history.Feature
	Masks   *folders.Masks
	Agents  *agents.Feature
	Setup   *setup.Feature

	// reported is touched by each report of a terminal agent's.
	reported   sandbox.Clock
	chat       chatTurns
	mcp        mcptools.Pool
	ownHooks   ownHooks
	unfinished unfinished
}

// track is the start of a call, for History.Begin. Until end is called, what changes is that caller's work.
func (f *Feature) track(caller undo.Caller, label string, end *func()) func(undo.Sandbox) error {
	return func(h undo.Sandbox) (err error) {
		*end, err = h.Call(f.Sandbox.Context(), caller, label)
		return err
	}
}

// withMasks makes sure of the masks for a call whose checkpoint is taken, and returns what ends both.
func (f *Feature) withMasks(text string, endTracking func()) (end func()) {
	endCall := f.Masks.Mounts().Call(text)
	return func() {
		endCall()
		endTracking()
	}
}

// Track is for a command of the person's that Paddock starts itself.
func (f *Feature) Track(label, command string) (end func(), err error) {
	if err := f.History.Begin(f.track(undo.Person, label, &end)); err != nil {
		return nil, err
	}
	return f.withMasks(command, end), nil
}

// Exec starts a process as the person. Closing it before it ends kills it.
func (f *Feature) Exec(ctx context.Context, command api.Command) (*link.Process, error) {
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	isAgent := command.Agent
	if isAgent {
		own := f.Sandbox.Record().Agent
		definition, err := agent.Find(own)
		if err != nil {
			return nil, err
		}
		if err := f.Setup.Holds(own); err != nil {
			return nil, err
		}
		f.Agents.CheckLogins(ctx, l)
		command.Argv, command.Agent = slices.Concat(definition.Command, command.Argv), definition.Gate != api.GateNone
	}
	end, err := f.begin(command)
	if err != nil {
		return nil, err
	}
	awake := f.Sandbox.Awake.Hold()
	if isAgent {
		f.Agents.Runs.Add(1)
	}
	return f.start(l, link.OpRun, link.Run{Argv: command.Argv, Stdin: command.Stdin, TTY: command.TTY}, sync.OnceFunc(func() {
		end()
		awake()
		if isAgent {
			f.Agents.Runs.Add(-1)
		}
	}))
}

// Attach joins one of the sandbox's terminals, which runs on when it is closed. Only typing in it keeps the sandbox awake.
func (f *Feature) Attach(ctx context.Context, terminal string, attach api.Attach) (*link.Process, error) {
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	program, id, err := terminalOf(f.Sandbox.Record(), terminal)
	if err != nil {
		return nil, err
	}
	definition, err := agent.Find(program)
	if err != nil {
		return nil, err
	}
	if err := f.Setup.Holds(program); err != nil {
		return nil, err
	}
	f.Agents.CheckLogins(ctx, l)
	if len(attach.Args) > 0 {
		if err := f.checkFree(ctx, terminal); err != nil {
			return nil, err
		}
	}
	end, err := f.begin(api.Command{Argv: definition.Command, Agent: definition.Gate != api.GateNone, TTY: &attach.Size})
	if err != nil {
		return nil, err
	}
	record := f.Sandbox.Record()
	open := link.Terminal{ID: id, Argv: definition.Command, Attach: attach}
	if len(attach.Args) > 0 {
		open.Argv, open.Attach.Args, open.Attach.Restart = slices.Concat(open.Argv, attach.Args), nil, true
	} else if program != agent.Shell {
		open.Argv = AgentCommand(record, definition)
	}
	if program != agent.Shell && record.Resume {
		_ = f.Sandbox.Save(func(r *store.Sandbox) { r.Resume = false }) // else it resumes once more
	}
	return f.start(l, link.OpTerminal, open, end)
}

// AgentCommand starts a sandbox's own agent. The first start after a stop takes up its conversation.
func AgentCommand(record store.Sandbox, definition agent.Definition) []string {
	switch args := definition.ConversationArgs(record.Conversation); {
	case record.Resume && args != nil:
		return slices.Concat(definition.Command, args)
	case record.Resume && definition.Resume != nil:
		return definition.Resume
	}
	return definition.Command
}

// ReadyForAgent makes sure of the masks and the checkpoints, before the sandbox's own agent is started or given a prompt.
func (f *Feature) ReadyForAgent(l *sandbox.Link) error {
	f.Agents.CheckLogins(l.Context, l)
	_, err := f.begin(api.Command{Agent: true})
	return err
}

// begin counts what changes while a client follows a process as the sandbox's work.
func (f *Feature) begin(command api.Command) (end func(), err error) {
	s := f.Sandbox
	f.Masks.Mounts().Check()
	plain := s.Record().Agent == agent.Shell
	if command.Agent && !plain && s.Can().Contain || len(command.Argv) == 0 { // its hooks report its turns
		return func() {}, f.History.Begin(func(h undo.Sandbox) error { return h.Check(s.Context()) })
	}
	caller := undo.Person
	if plain && command.TTY == nil {
		caller = undo.Agent
	}
	// The arguments are left out of the label: they could hold a key.
	if err := f.History.Begin(f.track(caller, path.Base(command.Argv[0]), &end)); err != nil {
		return nil, err
	}
	if command.TTY != nil { // a terminal stays open while the person saves files of their own
		return end, nil
	}
	return f.withMasks(strings.Join(command.Argv, " "), end), nil
}

func (f *Feature) start(l *sandbox.Link, op link.Op, args any, end func()) (*link.Process, error) {
	process, err := l.Start(op, args)
	if err != nil {
		end()
		return nil, err
	}
	process.Ended, process.Typed = end, f.Sandbox.Awake.Touch
	return process, nil
}

// Files opens the sandbox's files to the person, with no approval. It stays awake until ctx ends.
func (f *Feature) Files(ctx context.Context) (browse.Remote, error) {
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return browse.Remote{}, err
	}
	context.AfterFunc(ctx, release)
	return browse.Remote{Session: l.Session, Hide: f.Sandbox.Record().Hide}, nil
}
