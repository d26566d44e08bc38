package mask

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/link"
)

// A mount covers one spelling of a path, and a disk that ignores case has thousands of others for it. So nothing
// can be kept out of a folder that the sandbox has in place on such a disk. A copy simply lacks the file.

// Bypass is a file to keep out that another spelling would lead to.
type Bypass struct {
	share.Bypass
	// Hidden is false for a file with keys.
	Hidden bool
}

func firstBypass(folders []api.Folder, hidden, keptOut []string) *Bypass {
	if found := share.Bypasses(folders, keptOut); len(found) > 0 {
		return &Bypass{Bypass: found[0]}
	}
	if found := share.Bypasses(folders, hidden); len(found) > 0 {
		return &Bypass{Bypass: found[0], Hidden: true}
	}
	return nil
}

// FindBypass looks through a folder that is about to be shared in place. It returns nil if all can be kept out of it.
func FindBypass(ctx context.Context, s Settings, folder api.Folder) *Bypass {
	if folder.Mode == api.Copy || !share.IgnoresCase(folder.Path) {
		return nil // a part of it that does is found at the start
	}
	var hidden, keptOut []string
	for _, file := range FindAll(ctx, folder.Path) {
		if !share.Shown(s.Folders, s.Show, file.path) && !share.HiddenIn(s.Folders, s.Hide, file.path) {
			keptOut = append(keptOut, file.path)
		}
	}
	share.Walk(ctx, folder.Path, func(path string, _ fs.DirEntry) bool {
		if share.HiddenIn(s.Folders, s.Hide, path) {
			hidden = append(hidden, path)
		}
		return len(s.Hide) > 0 && len(hidden) == 0
	})
	slices.Sort(keptOut)
	return firstBypass([]api.Folder{folder}, hidden, keptOut)
}

// Refusal words it for a sandbox, whose name is empty if it is yet to be made.
func (b *Bypass) Refusal(sandbox string) *api.Error {
	what := "The keys in " + b.Path + " cannot be kept out of"
	if b.Hidden {
		what = b.Path + " cannot be hidden in"
	}
	failure := api.Errorf(api.CodeConflict,
		"%s %s: its disk ignores case, so the sandbox could read %s instead.", what, b.Folder.Path, b.Other)
	folder := cmp.Or(b.Folder.GitOf, b.Folder.Path)
	switch {
	case sandbox == "" && b.Hidden:
		return failure.Then("Share the folder as a copy.")
	case sandbox == "":
		return failure.Then("Share the folder as a copy, or let the file in with --show.")
	case b.Hidden:
		return failure.Then("Share the folder as a copy with `paddock share %s %q`.", sandbox, folder+":copy")
	}
	return failure.Then("Share the folder as a copy with `paddock share %s %q`, or let the file in with `paddock set %s --show %q`.",
		sandbox, folder+":copy", sandbox, filepath.Join(b.Folder.Path, b.Path))
}

// PrivateBypassed reports whether a running sandbox reaches the computer's own dependency folders by another spelling.
// That depends on the driver: where a folder keeps its inode under each name, as over virtiofs, so does its mount.
func PrivateBypassed(ctx context.Context, open OpenMounter, s Settings) (bool, error) {
	var tests []link.Mount
	for _, bypass := range share.Bypasses(s.Folders, s.Private) {
		tests = append(tests, link.Mount{
			Folder: share.Inside(runtime.GOOS, bypass.Folder.Path),
			Path:   []byte(filepath.ToSlash(bypass.Path)), SameAs: []byte(filepath.ToSlash(bypass.Other)),
		})
	}
	if len(tests) == 0 {
		return false, nil
	}
	failures, err := MountOnce(ctx, open, tests)
	return len(failures) > 0, err
}
