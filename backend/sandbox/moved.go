package sandbox

import (
	"log/slog"
	"slices"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/place"
	"paddock/backend/folder/share"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

// places follows the live and read-only folders of a sandbox that runs. Its mounts would
// stay with a folder that is moved, while checkpoints and masks would stay with the path.
type places struct {
	place.Tracker
	// restoring counts the undos under way, which may make a deleted folder anew.
	restoring atomic.Int32
}

func folderAt(record store.Sandbox, path string) (api.Folder, bool) {
	if at := slices.IndexFunc(record.Folders, func(folder api.Folder) bool { return folder.Path == path }); at >= 0 {
		return record.Folders[at], true
	}
	return api.Folder{}, false
}

// movedOf leaves out the folders that were unshared since they moved.
func movedOf(record store.Sandbox) []api.MovedFolder {
	return slices.DeleteFunc(slices.Clone(record.Moved), func(moved api.MovedFolder) bool {
		_, shared := folderAt(record, moved.Path)
		return !shared
	})
}

func errMoved(name string, moved api.MovedFolder) *api.Error {
	from, to := visible.Text(moved.Path), visible.Text(moved.To)
	failure := api.Errorf(api.CodeConflict, "The shared folder %s has moved to %s.", from, to)
	next := "Give " + name + " the new path with `paddock share " + name + " --move " + command.Quote(from) + " " + command.Quote(to) + "`."
	if moved.To == "" {
		failure = api.Errorf(api.CodeConflict, "The shared folder %s was moved, deleted or replaced.", from)
		next = "If it has a new path, give that with `paddock share " + name + " --move " + command.Quote(from) + " NEW`."
	}
	if place.IdentityAt(moved.Path) != "" {
		next += " Or go on with what is at the old path now: `paddock start " + name + "`."
	} else if moved.To == "" {
		next += " If it was deleted, `paddock undo " + name + " --to CHECKPOINT` brings it back."
	}
	return failure.Then("%s", next)
}

// usePlaces notes which folders are at a sandbox's paths now, and follows them until releasePlaces. The caller holds b.busy.
func (m *Manager) usePlaces(b *box) error {
	identities := map[string]string{}
	for _, folder := range m.read(b).record.Folders {
		if folder.Sent == "" {
			identities[folder.Path] = place.IdentityAt(folder.Path)
		}
	}
	err := m.save(b, func(r *store.Sandbox) { r.Identities, r.InUse, r.Moved, r.Unrecorded = identities, true, nil, false })
	if err == nil {
		m.trackPlaces(b)
	}
	return err
}

func (m *Manager) trackPlaces(b *box) {
	record, mounted := m.read(b).record, map[string]string{}
	for _, folder := range record.Folders {
		if record.InUse && folder.Mode != api.Copy {
			mounted[folder.Path] = record.Identities[folder.Path]
		}
	}
	b.places.Follow(m.ctx, mounted, func() { m.stopIfMoved(b) })
}

func (m *Manager) releasePlaces(b *box) {
	if m.read(b).record.InUse {
		m.savePlaces(b, func(r *store.Sandbox) { r.InUse = false })
	}
	b.places.Stop()
}

// savePlaces is save for what must hold in this service even if the disk is full.
func (m *Manager) savePlaces(b *box, change func(*store.Sandbox)) {
	if err := m.save(b, change); err != nil {
		slog.Error("where a sandbox's folders are is not saved", "sandbox", m.read(b).record.Name, "error", err)
		m.update(b, func(s *status) { change(&s.record) })
	}
}

// movesOf lists the folders that have left a sandbox that runs. One that is only deleted has not: nothing
// can be written to it, and an undo brings it back. With host isolation the sandbox also sees its successor.
func (m *Manager) movesOf(b *box) (moves []api.MovedFolder) {
	for _, move := range b.places.Moves() {
		if !move.Deleted || move.Replaced && b.places.restoring.Load() == 0 && m.read(b).record.Isolation != api.Host {
			moves = append(moves, api.MovedFolder{Path: move.Path, To: move.To})
		}
	}
	return moves
}

// checkPlaces refuses to let anything run in a sandbox whose folder has moved. It takes microseconds.
func (m *Manager) checkPlaces(b *box) error {
	moves := m.movesOf(b)
	record := m.read(b).record
	if moves = append(movedOf(record), moves...); len(moves) > 0 {
		return errMoved(record.Name, moves[0])
	}
	return nil
}

// refuseMoved keeps checkpoints and undo away from a path whose folder is elsewhere. Where
// nobody knows of an elsewhere, it lets them at the path once the sandbox has stopped.
func (m *Manager) refuseMoved(known store.Sandbox) func(shared string) error {
	return func(shared string) error {
		b, err := m.find(known.Name)
		if folder, _ := folderAt(known, shared); err != nil || folder.Mode == api.Copy {
			return nil //nolint:nilerr // a sandbox that is gone has nothing to refuse
		}
		moves := m.movesOf(b)
		record := m.read(b).record
		for _, moved := range slices.Concat(record.Moved, moves) {
			if moved.Path == shared && (moved.To != "" || record.InUse) {
				return errMoved(record.Name, moved)
			}
		}
		return nil
	}
}

// stopIfMoved is called again each second for as long as a folder is away.
func (m *Manager) stopIfMoved(b *box) {
	b.busy.Lock()
	defer b.busy.Unlock()
	var err error
	switch s := m.read(b); {
	case s.removed || !s.record.InUse || s.record.Phase != store.Started || m.ctx.Err() != nil:
	case len(m.movesOf(b)) > 0:
		err = m.stopMoved(b)
	case s.record.Isolation == api.Host && b.places.remade():
		m.historyOf(s.record).Unfollow()
		m.followFolders(b)
		if err = m.usePlaces(b); err == nil {
			err = m.noteGit(s.record)
		}
	}
	if err != nil {
		slog.Warn("a sandbox's folder has left its path", "sandbox", m.read(b).record.Name, "error", err)
	}
}

func (m *Manager) stopMoved(b *box) error {
	defer m.unsettle(b)()
	if err := m.halt(b); err != nil {
		return err
	}
	return m.markStopped(b)
}

func (p *places) remade() bool {
	return slices.ContainsFunc(p.Moves(), func(move place.Move) bool { return move.Deleted && move.Replaced })
}

// whileRestoring runs an undo. If that makes a deleted folder anew, a container restarts, since it has the deleted one mounted.
func (m *Manager) whileRestoring(b *box, undo func()) {
	b.places.restoring.Add(1)
	defer b.places.restoring.Add(-1)
	undo()
	if record := m.read(b).record; record.Isolation == api.Container && b.places.remade() {
		_, _ = m.act(record.Name, func(b *box) error { // its state tells how that went
			if m.read(b).session == nil {
				return nil
			}
			return m.restartFor(b, func() error { return nil })
		})
	}
}

// noteMoves stores where the folders of a sandbox that has just stopped are, and sends the git guard there for its last look.
func (m *Manager) noteMoves(b *box) {
	record := m.read(b).record
	if !record.InUse {
		return
	}
	moves := slices.Clone(record.Moved) // which a service that was killed here has left
	for _, move := range m.movesOf(b) {
		if !slices.ContainsFunc(moves, func(known api.MovedFolder) bool { return known.Path == move.Path }) {
			moves = append(moves, move)
		}
	}
	if len(moves) == 0 {
		return
	}
	m.savePlaces(b, func(r *store.Sandbox) { r.Moved, r.StopNote = moves, errMoved(r.Name, moves[0]).Error() })
	for _, moved := range moves {
		if moved.To == "" {
			continue
		}
		if err := m.git.Move(record.ID, record.Name, moved.Path, moved.To); err != nil {
			slog.Error("the git guard did not follow a folder", "folder", moved.Path, "error", err)
		}
	}
}

// filterAt is the filter of a shared folder that is at another path than the record says. Whether a file holds keys shows only there.
func (m *Manager) filterAt(record store.Sandbox, shared, to string) *checkpoint.Filter {
	move := api.MoveFolder{From: shared, To: to}
	record.ID = "" // so that the stored record is not read in its place
	record.Folders, record.Private = slices.Clone(record.Folders), slices.Clone(record.Private)
	for i, folder := range record.Folders {
		record.Folders[i].Path, _ = share.MovedPath(folder.Path, move)
	}
	for i, path := range record.Private {
		record.Private[i], _ = share.MovedPath(path, move)
	}
	slices.Sort(record.Private)
	return m.filterOf(record)(to)
}

// endWork runs once a sandbox has stopped. Its last work in a folder that has moved is recorded where that is now.
func (m *Manager) endWork(b *box) {
	defer m.releasePlaces(b)
	record := m.read(b).record
	h, followed := m.historyOf(record), map[string]string{}
	for i, folder := range h.Folders {
		for _, moved := range record.Moved {
			if record.InUse && moved.Path == folder.Source && moved.To != "" && m.history.Copy(moved.Path, moved.To, record.ID) == nil {
				h.Folders[i].Source, followed[folder.Shared] = moved.To, moved.To
			}
		}
	}
	refuse, filter := h.Refuse, h.Filter
	h.Filter = func(shared string) *checkpoint.Filter {
		if to := followed[shared]; to != "" {
			return m.filterAt(record, shared, to)
		}
		return filter(shared)
	}
	h.Refuse = func(shared string) error {
		if followed[shared] != "" {
			return nil
		}
		return refuse(shared)
	}
	if h.Stop(m.ctx); len(record.Moved) > 0 && h.DropMissed() {
		m.savePlaces(b, func(r *store.Sandbox) { r.Unrecorded = true })
	}
}
