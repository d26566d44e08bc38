package remotecopy

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/share"
)

// MoveFolder gives folders that were sent their new paths: on the server first, and then here.
// If it is cut off in between, the same call finishes it.
func (s Sandbox) MoveFolder(ctx context.Context, move api.MoveFolder) (changed api.Sandbox, err error) {
	if move.Sent = !move.OnServer; move.OnServer {
		err = s.server.Call(ctx, http.MethodPost, s.path("/move"), move, &changed)
		return changed, err
	}
	v, err := s.describe(ctx)
	if err != nil {
		return changed, err
	}
	var before []api.Folder
	for _, e := range v.sent {
		before = append(before, e.folder(""))
	}
	if move, err = share.ResolveMove(move, before); err != nil {
		return changed, err
	}
	after, err := share.Move(before, move)
	if err != nil {
		return changed, err
	}
	id, arrived := v.set(nil).Originals.ID, true
	var left []string
	for i, folder := range after {
		if folder == before[i] {
			continue
		}
		own := []api.Folder{folder.Own()}
		if _, err := share.Resolve(own, s.private); err != nil {
			return changed, err
		}
		if err := share.Verify(own); err != nil {
			return changed, err
		}
		if err := s.history.Copy(before[i].Path, folder.Path, id); err != nil {
			return changed, err
		}
		left = append(left, before[i].Path)
		arrived = arrived && slices.ContainsFunc(v.described.Folders, func(f api.Folder) bool {
			return f.Sent == folder.Sent && f.Path == folder.Path
		})
	}
	if changed = v.described; !arrived {
		if err := s.server.Call(ctx, http.MethodPost, s.path("/move"), move, &changed); err != nil {
			return changed, err
		}
	}
	if err := s.registry.move(v.sent, move); err != nil {
		return changed, err
	}
	for _, path := range left {
		_ = s.history.Leave(path, id) // else they are at both paths
	}
	return changed, nil
}

func (l *registry) move(entries []entry, move api.MoveFolder) error {
	return l.change(func(p *sentCopies) {
		for i := range p.Copies {
			e := &p.Copies[i]
			if !holds(entries, *e) {
				continue
			}
			e.Place = cmp.Or(e.Place, e.Folder)
			e.Folder, _ = share.MovedPath(e.Folder, move)
			for j, path := range e.Beside {
				e.Beside[j], _ = share.MovedPath(path, move)
			}
		}
	})
}
