package remotecopy

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/share"
)

// Create makes a sandbox on its server, with a copy of each folder that is not marked as the server's own.
func (s Sandbox) Create(ctx context.Context, request api.CreateSandbox) (created api.Sandbox, err error) {
	folders, own, err := s.resolve(request.Folders)
	if err == nil && len(own) > 0 && request.Isolation == api.Host {
		err = api.Errorf(api.CodeInvalid, "A folder of this computer goes to %s as a copy, and host isolation has no copies.", s.remote).
			Then("Use a container, or share one of the server's own folders with --on-server.")
	}
	if err == nil && len(own) > 0 {
		request.Hide, err = share.Globs(request.Hide, own)
	}
	var show []string
	if err == nil && len(own) > 0 {
		show, err = share.AmendShown(nil, request.Show, nil, folders)
		request.Show = show
	}
	if err != nil {
		return created, err
	}
	v := view{Sandbox: s}
	fresh := v.enter(own, request.Hide, show, request.ShareDeps)
	if request.Task != nil && len(folders) > 0 && !folders[0].OnServer {
		fresh[0].Task = request.Task.Resolved
	}
	request.Folders = v.mark(folders, fresh)
	if err = v.deliver(ctx, fresh, func() error { return s.server.Call(ctx, http.MethodPost, sandboxes, request, &created) }); err != nil {
		return created, err
	}
	return created, s.remember(request.Hide, request.ShareDeps, nil)
}

// resolve gives this computer's folders their real paths, and also returns them alone.
func (s Sandbox) resolve(asked []api.Folder) (all, own []api.Folder, err error) {
	for _, folder := range asked {
		if !folder.OnServer {
			if folder.Mode != api.ReadOnly {
				folder.Mode = api.Copy
			}
			own = append(own, folder.Own())
		}
	}
	if own, err = share.Resolve(own, s.private); err != nil {
		return nil, nil, err
	}
	next := own
	for _, folder := range asked {
		if folder.OnServer {
			all = append(all, api.Folder{Path: folder.Path, Mode: folder.Mode, OnServer: true})
		} else {
			all, next = append(all, next[0]), next[1:]
		}
	}
	return all, own, nil
}

// enter makes the entries for new copies.
func (v view) enter(folders []api.Folder, hide, show []string, shareDeps bool) (fresh []entry) {
	var beside []string
	for _, e := range v.sent {
		beside = append(beside, e.Folder)
	}
	for _, folder := range folders {
		beside = append(beside, folder.Path)
	}
	for _, folder := range folders {
		fresh = append(fresh, entry{
			ID: rand.Text(), Remote: v.remote, Sandbox: v.name, Folder: folder.Path, ReadOnly: folder.Mode == api.ReadOnly,
			Hide: hide, Show: show, ShareDeps: shareDeps, Beside: beside, Time: time.Now().UTC(),
		})
	}
	return fresh
}

// mark spells folders for the server. One of this computer's that has no fresh entry is there already, and is left out.
func (v view) mark(folders []api.Folder, fresh []entry) (marked []api.Folder) {
	for _, folder := range folders {
		if at := slices.IndexFunc(fresh, func(e entry) bool { return e.Folder == folder.Path }); folder.OnServer {
			marked = append(marked, folder.Own())
		} else if at >= 0 {
			marked = append(marked, fresh[at].folder(v.device))
		}
	}
	return marked
}

// deliver makes a request that names new copies. Nothing is uploaded until the server has said that it lacks nothing else.
func (v view) deliver(ctx context.Context, fresh []entry, request func() error) error {
	stale, err := v.candidates()
	if err != nil {
		return err
	}
	if len(fresh) > 0 {
		done, err := v.registry.add(fresh)
		defer done()
		if err != nil {
			return err
		}
	}
	if err = request(); api.HasCode(err, api.CodeNotSent) && len(fresh) > 0 {
		send := func(ctx context.Context, c copies.Copy, _ *transferJob) error { return c.Remote().Send(ctx) }
		if err = v.each(ctx, fresh, "Sending %s to %s", send); err != nil {
			v.forget(fresh)
			return err
		}
		err = request()
	}
	if ctx.Err() != nil || api.HasCode(err, api.CodeLost) {
		return err // the server may still be at it
	}
	if err != nil {
		stale = append(stale, fresh...)
	}
	v.tidy(ctx, stale)
	return err
}

// ChangeShares alters what a sandbox sees. A change to what is hidden sends each of this device's folders anew.
func (s Sandbox) ChangeShares(ctx context.Context, change api.ChangeShares) (api.Sandbox, error) {
	return s.changeShares(ctx, &change, "/shares", &change)
}

// Change alters a sandbox in one call, which the server takes whole or not at all.
func (s Sandbox) Change(ctx context.Context, change api.ChangeSandbox) (changed api.Sandbox, err error) {
	if change.Shares != nil {
		return s.changeShares(ctx, change.Shares, "", change)
	}
	err = s.server.Call(ctx, http.MethodPatch, s.path(""), change, &changed)
	return changed, err
}

// changeShares rewrites change for the server, and sends it as part of body.
func (s Sandbox) changeShares(ctx context.Context, change *api.ChangeShares, route string, body any) (changed api.Sandbox, err error) {
	v, err := s.describe(ctx)
	if err != nil {
		return changed, err
	}
	folders, own, err := s.resolve(change.Share)
	if err != nil {
		return changed, err
	}
	before := v.set(nil)
	change.Unshare = v.unshare(change.Unshare)
	if change.Workdir != "" {
		change.Workdir = v.spell(change.Workdir)
	}
	hide, err := v.amendGlobs(change, own)
	if err != nil {
		return changed, err
	}
	show, err := v.amendShown(*change, own)
	if err != nil {
		return changed, err
	}
	for _, e := range v.sent {
		at := slices.IndexFunc(own, func(folder api.Folder) bool { return folder.Path == e.Folder })
		anew := len(without(hide, e.Hide))+len(without(e.Hide, hide)) > 0 || !slices.Equal(show, e.Show)
		switch folder := e.folder("").Shown().Own(); {
		case anew && at < 0:
			own, folders = append(own, folder), append(folders, folder)
		case !anew && at >= 0 && own[at] == folder:
			own = slices.Delete(own, at, at+1)
		}
	}
	shareDeps := v.sharesDeps()
	if change.ShareDeps != nil {
		shareDeps = *change.ShareDeps
	}
	fresh := v.enter(own, hide, show, shareDeps)
	for i, e := range fresh {
		if at := slices.IndexFunc(v.sent, func(old entry) bool { return old.Folder == e.Folder }); at >= 0 {
			fresh[i].Task = v.sent[at].Task
		}
	}
	if change.Share = v.mark(folders, fresh); len(change.Share)+len(change.Unshare) > 0 && !change.Force {
		if err := syncApplied(ctx, before); err != nil {
			return changed, err
		}
	}
	if err = v.deliver(ctx, fresh, func() error { return s.server.Call(ctx, http.MethodPatch, s.path(route), body, &changed) }); err != nil {
		return changed, err
	}
	return changed, s.remember(hide, shareDeps, v.sent)
}

func (v view) sharesDeps() bool {
	if len(v.sent) > 0 {
		return v.sent[0].ShareDeps
	}
	return v.described.ShareDeps
}

// spell gives a folder's path as the server has it.
func (v view) spell(path string) string {
	if resolved, err := share.Locate(path); err == nil && !v.hasSent(path) && v.hasSent(resolved) {
		return resolved
	}
	return path
}

// unshare takes folders out of the view, and returns their paths as the server has them.
func (v *view) unshare(paths []string) (known []string) {
	for _, path := range paths {
		known = append(known, v.spell(path))
	}
	v.sent = slices.DeleteFunc(slices.Clone(v.sent), func(e entry) bool { return slices.Contains(known, e.Folder) })
	return known
}

// amendGlobs works out what is hidden after a change, and has that ask for just this. A server can add to it, but take nothing away.
func (v view) amendGlobs(change *api.ChangeShares, added []api.Folder) ([]string, error) {
	hide, err := v.hidden()
	if err != nil {
		return nil, err
	}
	folders := slices.Concat(added, v.described.Folders)
	for _, e := range v.sent {
		hide = append(hide, without(e.Hide, hide)...)
	}
	if hide, err = share.AmendGlobs(append(hide, without(v.described.Hide, hide)...), change.Hide, change.Unhide, folders); err != nil {
		return nil, err
	}
	change.Hide, change.Unhide = without(hide, v.described.Hide), without(v.described.Hide, hide)
	return hide, nil
}

// amendShown works out what is let in after a change. Only this device's own record counts, so that no server can ask for a key.
func (v view) amendShown(change api.ChangeShares, added []api.Folder) (show []string, err error) {
	if len(v.sent) > 0 {
		show = v.sent[0].Show
	}
	folders := slices.Concat(added, v.described.Folders)
	remove, err := share.AmendShown(nil, change.Unshow, nil, folders)
	if err != nil {
		return nil, err
	}
	return share.AmendShown(without(show, append(remove, change.Unshow...)), change.Show, nil, folders)
}

func without(globs, others []string) []string {
	return slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return slices.Contains(others, glob) })
}
