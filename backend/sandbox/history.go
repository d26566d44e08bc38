package sandbox

import (
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/undo"
	"paddock/backend/link"
	"paddock/backend/store"
)

func (m *Manager) openHistory() error {
	m.history = &undo.Keeper{
		Store: checkpoint.Open(filepath.Join(m.parts.Home.Data, "checkpoints")), Changed: m.parts.Changed,
		Exists: func(id string) bool {
			return slices.ContainsFunc(m.all(), func(b *box) bool { return m.read(b).record.ID == strings.TrimSuffix(id, homeSuffix) })
		},
	}
	return nil
}

// historyOf covers the folders that a sandbox can write to. With host isolation that is each of them.
func (m *Manager) historyOf(record store.Sandbox) undo.Sandbox {
	subject := undo.Subject{ID: record.ID, Name: record.Name, Filter: m.filterOf(record), Refuse: m.refuseMoved(record)}
	subject.Waiver = func() undo.Waiver {
		now := m.current(record)
		return undo.Waiver{Everything: now.Unprotected, Unreadable: now.Unreadable}
	}
	for _, folder := range record.Folders {
		if folder.Shown().Mode == api.ReadOnly && record.Isolation != api.Host {
			continue
		}
		subject.Folders = append(subject.Folders, undo.Folder{Shared: folder.Path, Source: m.source(record, folder)})
	}
	return m.history.Of(subject)
}

func (m *Manager) describeHistory(record store.Sandbox) api.History {
	return m.history.Summary(record.ID)
}

// current is a record as it is by now, unless its sandbox is gone.
func (m *Manager) current(known store.Sandbox) store.Sandbox {
	if b, err := m.find(known.Name); err == nil && m.read(b).record.ID == known.ID {
		return m.read(b).record
	}
	return known
}

// beginWork runs before each start. If its checkpoint fails, the sandbox starts, and nothing runs in it until the person says so.
func (m *Manager) beginWork(ctx context.Context, b *box) error {
	record := m.read(b).record
	if err := m.makeCopies(ctx, record); err != nil {
		return err
	}
	b.unused.Store(true)
	m.followFolders(b)
	m.historyOf(record).Start(ctx)
	return nil
}

// answerTurn serves a guest's report of a turn. All that a guest can bring about with one is a checkpoint.
func (m *Manager) answerTurn(b *box, stream *link.Stream, request link.Request) error {
	defer b.holdForTurn()()
	var turn link.Turn
	err := json.Unmarshal(request.Args, &turn)
	if err != nil {
		return err
	}
	record, mounts, call := m.read(b).record, m.read(b).covers.mounts, callID(turn.Call)
	switch h := m.historyOf(record); turn.Event {
	case link.TurnStarts:
		mounts.EndTools()
		mounts.Check()
		err = h.TurnStarts(m.ctx, turn.Label)
		if definition, _ := agent.Find(record.Agent); err == nil && !definition.ReportsTools() {
			err = h.ToolStarts(m.ctx, "", turn.Label) // the whole turn is its work
			mounts.ToolStarts("")
		}
	case link.ToolStarts:
		err = m.whenProtected(stream.UntilPeerLeaves(m.ctx), b, func(h undo.Sandbox) error { return h.ToolStarts(m.ctx, call, turn.Label) })
		mounts.ToolStarts(call)
	case link.ToolEnds:
		mounts.ToolEnds(call)
		err = h.ToolEnds(m.ctx, call, turn.Label)
	case "": // an event that a guest of an earlier version has no word for
	case link.TurnEnds:
		mounts.EndTools()
		err = h.TurnEnds(m.ctx)
	default:
		err = api.Errorf(api.CodeInvalid, "A turn has no event %.40q.", turn.Event)
	}
	switch {
	case m.ctx.Err() != nil:
		return nil // with no answer, the guest tells the next service
	case err != nil:
		return err
	}
	return stream.Reply(nil)
}

func callID(reported string) string { return reported[:min(len(reported), link.MaxCallID)] }

// track takes the checkpoint before something runs in a sandbox, and counts what changes until end is called as that caller's.
func (m *Manager) track(b *box, caller undo.Caller, label string) (end func(), err error) {
	if end, err = m.historyOf(m.read(b).record).Call(m.ctx, caller, label); err == nil {
		m.markUsed(b)
	}
	return end, err
}

func (m *Manager) markUsed(b *box) {
	if b.unused.Swap(false) && m.mustPause(b) { // the gap came in between
		m.pauseIfExposed(b)
	}
}

// trackTool is track for a tool that can write. It waits while a checkpoint cannot be stored.
func (m *Manager) trackTool(ctx context.Context, b *box, tool, command string) (end func(), err error) {
	if tool != "exec" && tool != "write" && tool != "edit" {
		m.read(b).covers.mounts.Check()
		return func() {}, nil
	}
	err = m.whenProtected(ctx, b, func(undo.Sandbox) (err error) {
		end, err = m.track(b, undo.Agent, tool+" "+command)
		return err
	})
	if err != nil {
		return nil, err
	}
	return m.withMasks(b, end), nil
}

// startTracked starts a process, and counts what changes while a client follows it as the sandbox's work.
func (m *Manager) startTracked(b *box, s status, command api.Command, op link.Op, args any) (*link.Process, error) {
	s.covers.mounts.Check()
	plain := s.record.Agent == agent.Shell
	if command.Agent && !plain && s.record.Isolation == api.Container || len(command.Argv) == 0 {
		if err := m.historyOf(s.record).Check(m.ctx); err != nil {
			return nil, err
		}
		m.markUsed(b)
		return m.startAwake(s, op, args, func() {}) // its hooks report its turns
	}
	caller := undo.Person
	if plain && command.TTY == nil {
		caller = undo.Agent
	}
	// The arguments are left out of the label: they could hold a key.
	end, err := m.track(b, caller, path.Base(command.Argv[0]))
	if err != nil {
		return nil, err
	}
	if command.TTY == nil { // a terminal stays open while the person saves files of their own
		end = m.withMasks(b, end)
	}
	return m.startAwake(s, op, args, end)
}
