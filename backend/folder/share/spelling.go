package share

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/spelling"
	"paddock/backend/internal/subpath"
)

// IgnoresCase reports whether a folder of this computer's is on a disk that ignores case.
func IgnoresCase(folder string) bool { return spelling.IgnoresCase(runtime.GOOS, folder) }

// Bypass is a path that a sandbox could also reach by another spelling, and so past whatever is mounted on it.
type Bypass struct {
	Folder api.Folder
	// Path and Other are relative to it.
	Path, Other string
}

// Bypasses finds them for paths of the computer, in each folder that the sandbox has in place.
func Bypasses(folders []api.Folder, paths []string) (found []Bypass) {
	for _, folder := range folders {
		if folder.Mode == api.Copy || len(paths) == 0 {
			continue
		}
		finder := spelling.NewFinder(runtime.GOOS, folder.Path)
		for _, path := range paths {
			if path == folder.Path || !subpath.Within(folder.Path, path) {
				continue
			}
			if relative := RelativeTo(folder, path); finder.Other(relative) != "" {
				found = append(found, Bypass{folder, relative, finder.Other(relative)})
			}
		}
	}
	return found
}

// NestedBypass finds a read-only folder or a copy whose original the sandbox could reach through a folder around it.
func NestedBypass(folders []api.Folder) (Bypass, bool) {
	for _, inner := range folders {
		if inner.Mode == api.Live || inner.Sent != "" {
			continue
		}
		for _, bypass := range Bypasses(folders, []string{inner.Path}) {
			if bypass.Folder.Mode != inner.Mode {
				return bypass, true
			}
		}
	}
	return Bypass{}, false
}

// CheckNested refuses folders that have a NestedBypass.
func CheckNested(folders []api.Folder) error {
	bypass, found := NestedBypass(folders)
	if !found {
		return nil
	}
	return api.Errorf(api.CodeConflict, "The disk of %s ignores case, so %s cannot have a mode of its own: as %s it would have the folder's.",
		bypass.Folder.Path, bypass.Path, bypass.Other).Then("Give both the same mode, or share the outer one as a copy.")
}

// globOnDisk spells a glob that is a plain path as the disk does, if that takes both for the same. Else it would match nothing.
func globOnDisk(glob string, folders []api.Folder) string {
	relative := strings.Trim(strings.TrimPrefix(glob, "./"), "/")
	if !filepath.IsLocal(relative) || strings.ContainsAny(glob, `*?[{\`) {
		return glob
	}
	var respelled string
	for _, folder := range folders {
		path := filepath.Join(folder.Path, relative)
		if _, err := os.Lstat(path); err != nil || folder.Sent != "" {
			continue
		}
		listed, _ := subpath.Cut(folder.Path, spelling.OnDisk(path))
		if listed == relative {
			return glob
		}
		respelled = cmp.Or(respelled, listed)
	}
	return strings.Replace(glob, relative, cmp.Or(respelled, relative), 1)
}
