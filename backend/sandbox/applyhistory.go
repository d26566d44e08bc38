package sandbox

import (
	"cmp"
	"context"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/store"
)

// Ends the id under which a sandbox's applies are recorded, apart from its turns.
const homeSuffix = "-home"

// homeHistoryOf covers the computer's own folders of which a sandbox has copies.
func (m *Manager) homeHistoryOf(record store.Sandbox) undo.Sandbox {
	subject := undo.Subject{ID: record.ID + homeSuffix, Name: record.Name, Filter: m.homeFilterOf(record)}
	for _, folder := range record.Folders {
		if folder.Mode == api.Copy && folder.Sent == "" {
			subject.Folders = append(subject.Folders, undo.Folder{Shared: folder.Path, Source: folder.Path})
		}
	}
	return m.history.Of(subject)
}

// isHome reports whether a checkpoint is one of the folders that a sandbox applies to, rather than works in.
func (m *Manager) isHome(record store.Sandbox, id string) bool {
	return id != "" && m.homeHistoryOf(record).Holds(id) && !m.historyOf(record).Holds(id)
}

// withHistoryAt works on whichever of the two histories holds the checkpoint since. An until of the other's is cleared, and means now.
func withHistoryAt[Result any](m *Manager, name, since string, until *string, use func(undo.Sandbox) (Result, error)) (result Result, err error) {
	b, err := m.find(name)
	if err != nil {
		return result, err
	}
	record := m.read(b).record
	h, other := m.historyOf(record), m.homeHistoryOf(record)
	if m.isHome(record, since) {
		h, other = other, h
	}
	if until != nil && *until != "" && other.Holds(*until) && !h.Holds(*until) {
		*until = ""
	}
	return use(h)
}

// Checkpoints lists those of a sandbox's folders, and those from before its applies, newest first.
func (m *Manager) Checkpoints(name string) ([]api.Checkpoint, error) {
	record, set, err := m.withCopies(name)
	if err != nil {
		return nil, err
	}
	list, err := m.historyOf(record).Checkpoints()
	list, homeErr := set.WithApplies(list)
	return list, cmp.Or(err, homeErr)
}

// Undo carries out a plan. Where that takes an apply back, the work is pending again.
func (m *Manager) Undo(ctx context.Context, name string, request api.Undo) (api.Undone, error) {
	record, set, err := m.withCopies(name)
	if err != nil {
		return api.Undone{}, err
	}
	undone, isHome, err := set.Undo(ctx, request)
	if isHome {
		m.historyOf(record).Announce()
	} else {
		m.underGitGuard(name, func() { undone, err = m.historyOf(record).Undo(ctx, request) })
	}
	return undone, err
}
