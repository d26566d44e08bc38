package sandbox

import (
	"cmp"
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/history"
	"paddock/backend/share"
	"paddock/backend/store"
)

// Ends the id under which a sandbox's applies are recorded, apart from its turns.
const homeSuffix = "-home"

// homeHistoryOf covers the computer's own folders of which a sandbox has copies.
func (m *Manager) homeHistoryOf(record store.Sandbox) history.Sandbox {
	subject := history.Subject{ID: record.ID + homeSuffix, Name: record.Name}
	if len(record.Hide) > 0 {
		subject.Hidden = func(path string) bool { return share.Hidden(record.Hide, path) }
	}
	for _, folder := range record.Folders {
		if folder.Mode == api.Copy {
			subject.Folders = append(subject.Folders, history.Folder{Shared: folder.Path, Source: folder.Path})
		}
	}
	return m.history.Of(subject)
}

func holds(h history.Sandbox, id string) bool {
	list, _ := h.Checkpoints() // whoever goes on to use it is told
	return slices.ContainsFunc(list, func(c api.Checkpoint) bool { return c.ID == id })
}

// isHome reports whether a checkpoint is one of the folders that a sandbox applies to, rather than works in.
func (m *Manager) isHome(record store.Sandbox, id string) bool {
	return id != "" && holds(m.homeHistoryOf(record), id) && !holds(m.historyOf(record), id)
}

// withHistoryAt works on whichever of the two histories holds the checkpoint since. An until of the other's is cleared, and means now.
func withHistoryAt[Result any](m *Manager, name, since string, until *string, use func(history.Sandbox) (Result, error)) (result Result, err error) {
	b, err := m.find(name)
	if err != nil {
		return result, err
	}
	record := m.read(b).record
	h, other := m.historyOf(record), m.homeHistoryOf(record)
	if m.isHome(record, since) {
		h, other = other, h
	}
	if until != nil && *until != "" && holds(other, *until) && !holds(h, *until) {
		*until = ""
	}
	return use(h)
}

// Checkpoints lists those of a sandbox's folders, and those from before its applies, newest first.
func (m *Manager) Checkpoints(name string) ([]api.Checkpoint, error) {
	record, _, err := m.withCopies(name)
	if err != nil {
		return nil, err
	}
	list, err := m.historyOf(record).Checkpoints()
	home, homeErr := m.homeHistoryOf(record).Checkpoints()
	for _, taken := range home {
		if taken.Sandbox == record.Name && (taken.Kind == api.BeforeApply || taken.Kind == api.BeforeUndo) &&
			!slices.ContainsFunc(list, func(c api.Checkpoint) bool { return c.ID == taken.ID }) {
			list = append(list, taken)
		}
	}
	slices.SortStableFunc(list, func(a, b api.Checkpoint) int { return b.Time.Compare(a.Time) })
	return list, cmp.Or(err, homeErr)
}

// Undo carries out a plan. Where that takes an apply back, the work is pending again.
func (m *Manager) Undo(ctx context.Context, name string, request api.Undo) (undone api.Undone, err error) {
	record, list, err := m.withCopies(name)
	if err != nil {
		return api.Undone{}, err
	}
	home := m.homeHistoryOf(record)
	since, isHome := home.Planned(request.Plan)
	if !isHome {
		m.underGitGuard(name, func() { undone, err = m.historyOf(record).Undo(ctx, request) })
		return undone, err
	}
	defer m.historyOf(record).Announce()
	undone, err = home.Undo(ctx, request)
	for _, c := range list {
		if slices.ContainsFunc(undone.Done, func(step api.UndoStep) bool { return step.Folder == c.Folder }) {
			err = cmp.Or(err, c.Rewind(since))
		}
	}
	return undone, err
}
