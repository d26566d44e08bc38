package sandbox

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/place"
	"paddock/backend/folder/share"
	"paddock/backend/folder/undo"
	"paddock/backend/store"
)

// MoveFolder gives shared folders that the person has moved their new paths, with their checkpoints,
// their copies and what the git guard knows. All of that is at the new path before the record
// names it, and leaves the old one after, so a kill loses nothing and the call can be repeated.
func (m *Manager) MoveFolder(ctx context.Context, name string, move api.MoveFolder) (api.Sandbox, error) {
	return m.act(name, func(b *box) error {
		if err := m.ascertain(b); err != nil {
			return err
		}
		folders, err := m.planMove(ctx, m.read(b).record, move)
		if err == nil && len(m.movesOf(b)) > 0 { // it was about to be stopped
			err = m.stopMoved(b)
		}
		if err != nil {
			return err
		}
		switch s := m.read(b); {
		case s.paused():
			return errPaused(s)
		case s.session == nil:
			return m.storeMove(b, folders)
		case !move.Confirmed:
			return warningFor(s.record, true, false)
		}
		return m.restartFor(b, func() error { return m.storeMove(b, folders) })
	})
}

// planMove returns a sandbox's folders as they would be, or says what is wrong with the move.
func (m *Manager) planMove(ctx context.Context, record store.Sandbox, move api.MoveFolder) (folders []api.Folder, err error) {
	if !move.Sent {
		if move, err = share.ResolveMove(move, record.Folders); err != nil {
			return nil, err
		}
	}
	if folders, err = share.Move(record.Folders, move); err != nil {
		return nil, err
	}
	// The new paths must pass as any that are shared do.
	var change api.ChangeShares
	for i, folder := range folders {
		if old := record.Folders[i]; folder.Path != old.Path {
			change.Share = append(change.Share, folder)
		}
	}
	record.Folders = nil
	if _, err := m.amend(ctx, record, change); err != nil {
		return nil, err
	}
	return folders, share.Verify(change.Share)
}

// storeMove gives a sandbox that does not run those folders in place of its own, one for one.
func (m *Manager) storeMove(b *box, folders []api.Folder) error {
	old := m.read(b).record
	next := old
	next.Identities, next.CopyPlaces = map[string]string{}, map[string]string{}
	maps.Copy(next.Identities, old.Identities)
	maps.Copy(next.CopyPlaces, old.CopyPlaces)
	var left []string
	for i, folder := range old.Folders {
		from, to := folder.Path, folders[i].Path
		if from == to {
			continue
		}
		if folder.Sent == "" {
			paths, err := m.bringTo(old, from, to)
			if err != nil {
				return err
			}
			left, next.Identities[to] = append(left, paths...), place.IdentityAt(to)
		}
		// A swap, so that a later copy of the old path gets a place of its own.
		next.CopyPlaces[from], next.CopyPlaces[to] = copyPlace(next, to), copyPlace(next, from)
		next.Unshared = append(slices.Clip(next.Unshared), inside(old, from))
		next.Moved = slices.DeleteFunc(slices.Clone(next.Moved), func(moved api.MovedFolder) bool { return moved.Path == from })
	}
	if next.Folders = folders; !next.Restarting {
		next.Phase, next.StopNote = store.Stopped, ""
	}
	next.Private = slices.DeleteFunc(slices.Clone(next.Private), func(path string) bool { return !share.InPlace(folders, path) })
	if moved := movedOf(next); len(moved) > 0 {
		next.StopNote = errMoved(next.Name, moved[0]).Error()
	}
	if err := m.save(b, func(r *store.Sandbox) { *r = next }); err != nil {
		return err
	}
	if !next.Restarting {
		m.setState(b, api.Stopped, nil) // also one whose start failed for want of the folder
	}
	m.leave(next, left)
	m.historyOf(next).Announce()
	return nil
}

// copyPlace is the path that the copy of a folder is filed under. It stays when the folder moves, so no file has to.
func copyPlace(record store.Sandbox, path string) string {
	return cmp.Or(record.CopyPlaces[path], path)
}

// bringTo takes what is known of a shared folder to the path where that is now. It returns the paths to leave once that is stored.
func (m *Manager) bringTo(record store.Sandbox, shared, to string) (left []string, err error) {
	var moved api.MovedFolder
	if at := slices.IndexFunc(record.Moved, func(moved api.MovedFolder) bool { return moved.Path == shared }); at >= 0 {
		moved = record.Moved[at]
	}
	for _, from := range []string{shared, moved.To} {
		if from == "" || from == to {
			continue
		}
		if err := m.history.Copy(from, to, record.ID, record.ID+homeSuffix); err != nil {
			return nil, err
		}
		if err := m.git.Move(record.ID, record.Name, from, to); err != nil {
			return nil, err
		}
		left = append(left, from)
	}
	h := m.historyOf(record)
	if moved.Path == "" || !slices.Contains(h.Folders, undo.Folder{Shared: shared, Source: shared}) {
		return left, nil
	}
	if moved.To == "" {
		m.git.Inspect(record.Name, to)
	}
	h.Filter = func(string) *checkpoint.Filter { return m.filterAt(record, shared, to) }
	if h.Folders, h.Refuse = []undo.Folder{{Shared: shared, Source: to}}, nil; record.Unrecorded {
		err = h.RecordMissed(m.ctx)
	}
	return left, err
}

func (m *Manager) leave(record store.Sandbox, paths []string) {
	for _, path := range paths {
		if err := m.history.Leave(path, record.ID, record.ID+homeSuffix); err != nil {
			slog.Warn("a moved folder's checkpoints also stay at its old path", "folder", path, "error", err)
		}
	}
}

// acceptFolders runs before each start, which is on whatever folders are at the paths now. The
// checkpoints of one that has moved stay with that, so that no undo reaches into its successor.
func (m *Manager) acceptFolders(b *box) error {
	if len(m.movesOf(b)) > 0 { // while it was out of reach
		if err := m.halt(b); err != nil {
			return err
		}
		m.windUp(b)
	}
	record := m.read(b).record
	if err := share.Verify(record.Folders); err != nil {
		return m.explainMissing(b, err)
	}
	if moved := movedOf(record); len(moved) > 0 && record.Restarting { // nobody has asked for this start
		m.savePlaces(b, func(r *store.Sandbox) { r.Restarting = false })
		return errMoved(record.Name, moved[0])
	}
	for _, moved := range record.Moved {
		var left []string
		var err error
		switch identity := record.Identities[moved.Path]; {
		case place.IdentityAt(moved.Path) == identity:
			left, err = m.bringTo(record, moved.Path, moved.Path)
		case moved.To == "":
		case place.IdentityAt(moved.To) == identity:
			left, err = m.bringTo(record, moved.Path, moved.To)
		default: // it is gone from there too, so only this path still leads to its checkpoints
			left, err = []string{moved.To}, m.history.Copy(moved.To, moved.Path, record.ID)
		}
		if err != nil {
			return err
		}
		m.leave(record, left)
	}
	return m.usePlaces(b)
}

// explainMissing looks for the folders that keep a sandbox from starting.
func (m *Manager) explainMissing(b *box, failure error) error {
	record := m.read(b).record
	for _, folder := range record.Folders {
		if folder.Sent != "" || place.IdentityAt(folder.Path) != "" {
			continue
		}
		moved := api.MovedFolder{Path: folder.Path, To: place.Search(folder.Path, record.Identities[folder.Path])}
		if at := slices.IndexFunc(record.Moved, func(known api.MovedFolder) bool { return known.Path == folder.Path }); at >= 0 {
			moved.To = cmp.Or(moved.To, record.Moved[at].To)
		} else if moved.To != "" {
			m.savePlaces(b, func(r *store.Sandbox) { r.Moved = append(slices.Clip(r.Moved), moved) })
		}
		if moved.To != "" {
			return errMoved(record.Name, moved)
		}
		missing := api.AsError(failure)
		return missing.Then("%s If it has moved, give its new path with `paddock share %s --move OLD NEW`.", missing.Next, record.Name)
	}
	return failure
}
