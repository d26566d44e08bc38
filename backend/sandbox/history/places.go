package history

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/place"
	"paddock/backend/folder/undo"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/folders"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

// Places follows the live and read-only folders of a sandbox that runs. Its mounts would
// stay with a folder that is moved, while checkpoints and masks would stay with the path.
type Places struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	History *Feature
	Shares  *folders.Shares

	tracker place.Tracker
	// restoring counts the undos under way, which may make a deleted folder anew.
	restoring atomic.Int32
}

func (p *Places) errMoved(moved api.MovedFolder) *api.Error {
	name, from, to := p.Sandbox.Name, visible.Text(moved.Path), visible.Text(moved.To)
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

// use notes which folders are at the sandbox's paths now, and follows them until release.
func (p *Places) use() error {
	identities := map[string]string{}
	for _, folder := range p.Sandbox.Record().Folders {
		if folder.Sent == "" {
			identities[folder.Path] = place.IdentityAt(folder.Path)
		}
	}
	err := p.Sandbox.Save(func(r *store.Sandbox) { r.Identities, r.InUse, r.Moved, r.Unrecorded = identities, true, nil, false })
	if err == nil {
		p.Loaded()
	}
	return err
}

// Loaded follows the folders that are in use.
func (p *Places) Loaded() {
	record, mounted := p.Sandbox.Record(), map[string]string{}
	for _, folder := range record.Folders {
		if record.InUse && folder.Mode != api.Copy {
			mounted[folder.Path] = record.Identities[folder.Path]
		}
	}
	p.tracker.Follow(p.Sandbox.Context(), mounted, p.stopIfMoved)
}

// Linked takes on a sandbox that a release which followed no folders has started.
func (p *Places) Linked(context.Context, *sandbox.Link) error {
	if !p.Sandbox.Record().InUse {
		if err := p.use(); err != nil {
			slog.Error("a move of a sandbox's folders would go unnoticed", "sandbox", p.Sandbox.Name, "error", err)
		}
	}
	return nil
}

func (p *Places) release() {
	if p.Sandbox.Record().InUse {
		p.save(func(r *store.Sandbox) { r.InUse = false })
	}
	p.tracker.Stop()
}

// Removed implements sandbox.Feature.
func (p *Places) Removed(context.Context) error {
	p.tracker.Stop()
	return nil
}

// save is for what must hold in this service even if the disk is full.
func (p *Places) save(edit func(*store.Sandbox)) {
	if err := p.Sandbox.Save(edit); err != nil {
		slog.Error("where a sandbox's folders are is not saved", "sandbox", p.Sandbox.Name, "error", err)
		p.Sandbox.Note(edit)
	}
}

// Describe implements sandbox.Feature.
func (p *Places) Describe(status sandbox.Status, described *api.Sandbox) {
	described.Moved = status.Record.MovedFolders()
}

// moves lists the folders that have left a sandbox that runs. One that is only deleted has not: nothing
// can be written to it, and an undo brings it back. With no mounts the sandbox also sees its successor.
func (p *Places) moves() (moves []api.MovedFolder) {
	for _, move := range p.tracker.Moves() {
		if !move.Deleted || move.Replaced && p.restoring.Load() == 0 && p.Sandbox.Can().Mount {
			moves = append(moves, api.MovedFolder{Path: move.Path, To: move.To})
		}
	}
	return moves
}

func (p *Places) remade() bool {
	return slices.ContainsFunc(p.tracker.Moves(), func(move place.Move) bool { return move.Deleted && move.Replaced })
}

// Admit implements sandbox.Feature.
func (p *Places) Admit(context.Context) error { return p.check() }

// check refuses to let anything run in a sandbox whose folder has moved. It takes microseconds.
func (p *Places) check() error {
	moves := p.moves()
	if moves = append(p.Sandbox.Record().MovedFolders(), moves...); len(moves) > 0 {
		return p.errMoved(moves[0])
	}
	return nil
}

// refuse keeps checkpoints and undo away from a path whose folder is elsewhere. Where
// nobody knows of an elsewhere, it lets them at the path once the sandbox has stopped.
func (p *Places) refuse(shared string) error {
	moves := p.moves()
	record := p.Sandbox.Record()
	if folder, _ := record.FolderAt(shared); folder.Mode == api.Copy {
		return nil
	}
	for _, moved := range slices.Concat(record.Moved, moves) {
		if moved.Path == shared && (moved.To != "" || record.InUse) {
			return p.errMoved(moved)
		}
	}
	return nil
}

// stopIfMoved is called again each second for as long as a folder is away.
func (p *Places) stopIfMoved() {
	s := p.Sandbox
	_, err := s.Do(func(v *sandbox.Supervisor) error {
		switch record := s.Record(); {
		case !record.InUse || record.Phase != store.Started:
		case len(p.moves()) > 0:
			return v.Stop("")
		case !s.Can().Mount && p.remade():
			p.History.Work().Unfollow()
			p.History.follow()
			if err := p.use(); err != nil {
				return err
			}
			return p.History.Git.begin()
		}
		return nil
	})
	if err != nil && !s.Status().Removed && s.Context().Err() == nil {
		slog.Warn("a sandbox's folder has left its path", "sandbox", s.Name, "error", err)
	}
}

// whileRestoring runs an undo. If that makes a deleted folder anew, a container restarts, since it has the deleted one mounted.
func (p *Places) whileRestoring(restore func()) {
	p.restoring.Add(1)
	defer p.restoring.Add(-1)
	if restore(); p.Sandbox.Can().Mount && p.remade() {
		_, _ = p.Sandbox.Do(func(v *sandbox.Supervisor) error { // its state tells how that went
			if !v.Status().Running() {
				return nil
			}
			return v.Restart(func() error { return nil })
		})
	}
}

// Stopped stores where the folders are, and sends the git guard there for its last look.
func (p *Places) Stopped(bool) {
	record := p.Sandbox.Record()
	if !record.InUse {
		return
	}
	moves := slices.Clone(record.Moved) // which a service that was killed here has left
	for _, move := range p.moves() {
		if !slices.ContainsFunc(moves, func(known api.MovedFolder) bool { return known.Path == move.Path }) {
			moves = append(moves, move)
		}
	}
	if len(moves) == 0 {
		return
	}
	p.save(func(r *store.Sandbox) { r.Moved, r.StopNote = moves, p.errMoved(moves[0]).Error() })
	for _, moved := range moves {
		if moved.To == "" {
			continue
		}
		if err := p.History.Git.Guard.Move(record.ID, record.Name, moved.Path, moved.To); err != nil {
			slog.Error("the git guard did not follow a folder", "folder", moved.Path, "error", err)
		}
	}
}

// whereNow has the last work in a folder that has moved recorded where that is now.
func (p *Places) whereNow(h undo.Sandbox) undo.Sandbox {
	record, followed := p.Sandbox.Record(), map[string]string{}
	for i, folder := range h.Folders {
		for _, moved := range record.Moved {
			if record.InUse && moved.Path == folder.Source && moved.To != "" && p.History.Manager.Copy(moved.Path, moved.To, record.ID) == nil {
				h.Folders[i].Source, followed[folder.Shared] = moved.To, moved.To
			}
		}
	}
	h.Filter = func(shared string) *checkpoint.Filter {
		if to := followed[shared]; to != "" {
			return p.History.Masks.FilterAt(shared, to)
		}
		return p.History.Masks.Filter(shared)
	}
	h.Refuse = func(shared string) error {
		if followed[shared] != "" {
			return nil
		}
		return p.refuse(shared)
	}
	return h
}
