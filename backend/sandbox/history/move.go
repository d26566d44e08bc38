package history

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/place"
	"paddock/backend/folder/share"
	"paddock/backend/folder/undo"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Move gives shared folders that the person has moved their new paths, with their checkpoints,
// their copies and what the git guard knows. All of that is at the new path before the record
// names it, and leaves the old one after, so a kill loses nothing and the call can be repeated.
func (p *Places) Move(ctx context.Context, move api.MoveFolder) (api.Sandbox, error) {
	return p.Sandbox.Do(func(v *sandbox.Supervisor) error {
		if err := v.Ascertain(); err != nil {
			return err
		}
		folders, err := p.planMove(ctx, move)
		if err == nil && len(p.moves()) > 0 { // it was about to be stopped
			err = v.Stop("")
		}
		if err != nil {
			return err
		}
		switch status := v.Status(); {
		case status.Pause != nil:
			return status.Pause.Reason
		case status.Link == nil:
			defer v.ShowStopped() // also one whose start failed for want of the folder
			return p.storeMove(folders)
		case !move.Confirmed:
			return sandbox.Unconfirmed(v.RestartWarning())
		}
		return v.Restart(func() error { return p.storeMove(folders) })
	})
}

// planMove returns the sandbox's folders as they would be, or says what is wrong with the move.
func (p *Places) planMove(ctx context.Context, move api.MoveFolder) (folders []api.Folder, err error) {
	record := p.Sandbox.Record()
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
		if folder.Path != record.Folders[i].Path {
			change.Share = append(change.Share, folder)
		}
	}
	record.Folders = nil
	if _, err := p.Shares.Amend(ctx, record, change); err != nil {
		return nil, err
	}
	return folders, share.Verify(change.Share)
}

// storeMove gives a sandbox that does not run those folders in place of its own, one for one.
func (p *Places) storeMove(folders []api.Folder) error {
	old := p.Sandbox.Record()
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
			paths, err := p.bringTo(from, to)
			if err != nil {
				return err
			}
			left, next.Identities[to] = append(left, paths...), place.IdentityAt(to)
		}
		// A swap, so that a later copy of the old path gets a place of its own.
		next.CopyPlaces[from], next.CopyPlaces[to] = next.CopyPlace(to), next.CopyPlace(from)
		next.Unshared = append(slices.Clip(next.Unshared), p.Sandbox.Inside(from))
		next.Moved = slices.DeleteFunc(slices.Clone(next.Moved), func(moved api.MovedFolder) bool { return moved.Path == from })
	}
	if next.Folders = folders; !next.Restarting {
		next.Phase, next.StopNote, next.Failure = store.Stopped, "", ""
	}
	next.Private = slices.DeleteFunc(slices.Clone(next.Private), func(path string) bool { return !share.InPlace(folders, path) })
	if moved := next.MovedFolders(); len(moved) > 0 {
		next.StopNote = p.errMoved(moved[0]).Error()
	}
	if err := p.Sandbox.Save(func(r *store.Sandbox) { *r = next }); err != nil {
		return err
	}
	p.leave(left)
	p.History.Work().Announce()
	return nil
}

// known is what is stored of a move of that folder.
func (p *Places) known(shared string) api.MovedFolder {
	moves := p.Sandbox.Record().Moved
	if at := slices.IndexFunc(moves, func(moved api.MovedFolder) bool { return moved.Path == shared }); at >= 0 {
		return moves[at]
	}
	return api.MovedFolder{}
}

// bringTo takes what is known of a shared folder to the path where that is now. It returns the paths to leave once that is stored.
func (p *Places) bringTo(shared, to string) (left []string, err error) {
	s, moved, guard := p.Sandbox, p.known(shared), p.History.Git.Guard
	for _, from := range []string{shared, moved.To} {
		if from == "" || from == to {
			continue
		}
		if err := p.History.Manager.Copy(from, to, s.ID, s.ID+originalSuffix); err != nil {
			return nil, err
		}
		if err := guard.Move(s.ID, s.Name, from, to); err != nil {
			return nil, err
		}
		left = append(left, from)
	}
	h := p.History.Work()
	if moved.Path == "" || !slices.Contains(h.Folders, undo.Folder{Shared: shared, Source: shared}) {
		return left, nil
	}
	if moved.To == "" {
		guard.Inspect(s.Name, to)
	}
	h.Filter = func(string) *checkpoint.Filter { return p.History.Masks.FilterAt(shared, to) }
	if h.Folders, h.Refuse = []undo.Folder{{Shared: shared, Source: to}}, nil; s.Record().Unrecorded {
		err = h.RecordMissed(s.Context())
	}
	return left, err
}

func (p *Places) leave(paths []string) {
	for _, path := range paths {
		if err := p.History.Manager.Leave(path, p.Sandbox.ID, p.Sandbox.ID+originalSuffix); err != nil {
			slog.Warn("a moved folder's checkpoints also stay at its old path", "folder", path, "error", err)
		}
	}
}

// Prepare lets a start be on whatever folders are at the paths now. The checkpoints
// of one that has moved stay with that, so that no undo reaches into its successor.
func (p *Places) Prepare(context.Context, *engine.Spec) error {
	record := p.Sandbox.Record()
	if err := share.Verify(record.Folders); err != nil {
		return p.explainMissing(err)
	}
	if moved := record.MovedFolders(); len(moved) > 0 && record.Restarting { // nobody has asked for this start
		return p.errMoved(moved[0])
	}
	for _, moved := range record.Moved {
		var left []string
		var err error
		switch identity := record.Identities[moved.Path]; {
		case place.IdentityAt(moved.Path) == identity:
			left, err = p.bringTo(moved.Path, moved.Path)
		case moved.To == "":
		case place.IdentityAt(moved.To) == identity:
			left, err = p.bringTo(moved.Path, moved.To)
		default: // it is gone from there too, so only this path still leads to its checkpoints
			left, err = []string{moved.To}, p.History.Manager.Copy(moved.To, moved.Path, record.ID)
		}
		if err != nil {
			return err
		}
		p.leave(left)
	}
	return p.use()
}

// explainMissing looks for the folders that keep the sandbox from starting.
func (p *Places) explainMissing(failure error) error {
	record := p.Sandbox.Record()
	for _, folder := range record.Folders {
		if folder.Sent != "" || place.IdentityAt(folder.Path) != "" {
			continue
		}
		known := p.known(folder.Path)
		moved := api.MovedFolder{Path: folder.Path, To: cmp.Or(place.Search(folder.Path, record.Identities[folder.Path]), known.To)}
		if moved.To == "" {
			return api.AsError(failure).
				Then("%s If it has moved, give its new path with `paddock share %s --move OLD NEW`.", api.AsError(failure).Next, record.Name)
		}
		if known.Path == "" {
			p.save(func(r *store.Sandbox) { r.Moved = append(slices.Clip(r.Moved), moved) })
		}
		return p.errMoved(moved)
	}
	return failure
}
