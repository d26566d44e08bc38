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
	"paddock/backend/checkpoint"
	"paddock/backend/history"
	"paddock/backend/link"
	"paddock/backend/store"
)

func (m *Manager) openHistory() error {
	m.history = &history.Keeper{
		Store: checkpoint.Open(filepath.Join(m.parts.Home.Data, "checkpoints")), Changed: m.parts.Changed, Watch: checkpoint.NewWatch,
		Exists: func(id string) bool {
			return slices.ContainsFunc(m.all(), func(b *box) bool { return m.read(b).record.ID == strings.TrimSuffix(id, homeSuffix) })
		},
	}
	return nil
}

// historyOf covers the folders that a sandbox can write to. With host isolation that is each of them.
func (m *Manager) historyOf(record store.Sandbox) history.Sandbox {
	subject := history.Subject{ID: record.ID, Name: record.Name, Filter: m.filterOf(record)}
	for _, folder := range record.Folders {
		if folder.Shown().Mode == api.ReadOnly && record.Isolation != api.Host {
			continue
		}
		subject.Folders = append(subject.Folders, history.Folder{Shared: folder.Path, Source: m.source(record, folder)})
	}
	return m.history.Of(subject)
}

func (m *Manager) describeHistory(record store.Sandbox) api.History {
	return m.history.Summary(record.ID)
}

// beginWork runs before each start. A sandbox starts even if its checkpoint fails, and shows why it did.
func (m *Manager) beginWork(ctx context.Context, b *box) error {
	record := m.read(b).record
	if err := m.makeCopies(ctx, record); err != nil {
		return err
	}
	m.historyOf(record).Start(ctx)
	return nil
}

// endWork runs once a sandbox has stopped.
func (m *Manager) endWork(b *box) { m.historyOf(m.read(b).record).Stop(m.ctx) }

// answerTurn serves a guest's report of a turn. All that a guest can bring about with one is a checkpoint.
func (m *Manager) answerTurn(b *box, stream *link.Stream, request link.Request) error {
	defer b.holdForTurn()()
	var turn link.Turn
	err := json.Unmarshal(request.Args, &turn)
	if err != nil {
		return err
	}
	switch h := m.historyOf(m.read(b).record); turn.Event {
	case link.TurnStarts:
		err = h.TurnStarts(m.ctx, turn.Label)
	case link.ToolStarts:
		err = h.ToolStarts(m.ctx)
	case link.ToolEnds:
		err = h.ToolEnds(m.ctx, turn.Label)
	case "": // an event that a guest of an earlier version has no word for
	case link.TurnEnds:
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

// trackTool counts what changes until end is called as the sandbox's work, if that tool can write.
func (m *Manager) trackTool(record store.Sandbox, tool, command string) (end func()) {
	if tool != "exec" && tool != "write" && tool != "edit" {
		return func() {}
	}
	return m.historyOf(record).Call(m.ctx, history.Agent, tool+" "+command)
}

// startTracked starts a process, and counts what changes while a client follows it as the sandbox's work.
func (m *Manager) startTracked(s status, command api.Command, op link.Op, args any) (*link.Process, error) {
	plain := s.record.Agent == agent.Shell
	if command.Agent && !plain && s.record.Isolation == api.Container || len(command.Argv) == 0 {
		return m.startAwake(s, op, args, func() {}) // its hooks report its turns
	}
	caller := history.Person
	if plain && command.TTY == nil {
		caller = history.Agent
	}
	// The arguments are left out of the label: they could hold a key.
	return m.startAwake(s, op, args, m.historyOf(s.record).Call(m.ctx, caller, path.Base(command.Argv[0])))
}
