//go:build unix

package tool

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
)

// access is what a tool wants from a path.
type access int

const (
	readFile access = iota
	writeFile
	searchTree
)

// place is a path that a tool may use.
type place struct {
	shown string // absolute, as the caller spelled it
	path  string // with symlinks and .. resolved
	share string // the outermost share around path, if any
	// anchor is the folder that is opened as an os.Root. What lies under it is
	// reached one name at a time, so no symlink swapped in later can lead away.
	anchor string
}

// locate resolves a caller's path and decides whether it may be used.
func (ws Workspace) locate(path string, want access) (place, error) {
	if err := checkText("path", path, maxPathBytes); err != nil {
		return place{}, err
	}
	if want != searchTree && (path == "" || strings.HasSuffix(path, "/")) {
		return place{}, api.Errorf(api.CodeInvalid, "The path %q names no file.", path).
			Then("Give the path of a file, not of a folder.")
	}
	absolute := against(ws.Workdir, path)
	resolved, err := resolve(absolute)
	if err != nil {
		return place{}, fileError(absolute, err)
	}
	p := place{shown: filepath.Clean(absolute), path: resolved}
	if strings.Contains(absolute+"/", "/../") {
		p.shown = resolved // cleaning may have named another file
	}

	around := ws.sharesAround(resolved)
	if len(around) > 0 {
		p.share = around[len(around)-1].Path
		if want == writeFile && around[0].ReadOnly {
			return place{}, api.Errorf(api.CodeForbidden, "%s is in the read-only share %s.", p.shown, around[0].Path).
				Then("Write somewhere else, or ask for the folder to be shared with write access.")
		}
	}
	switch {
	case want == writeFile && !ws.Confined && p.share == "" && len(ws.sharesAround(p.shown)) > 0:
		return place{}, api.Errorf(api.CodeForbidden,
			"%s leads through a symlink to %s, which is not shared, so nothing would reach the computer.", p.shown, resolved).
			Then("Ask for that folder to be shared, or name that path to write inside the sandbox alone.")
	case ws.Confined && p.share != "":
		p.anchor = nearestFolder(p.share) // a share may be a single file
	case !ws.Confined || ws.grants(resolved, want):
		p.anchor = nearestFolder(resolved)
	default:
		return place{}, &OutsideError{Path: resolved, Write: want == writeFile}
	}
	return p, nil
}

func (ws Workspace) grants(path string, want access) bool {
	return ws.Granted != "" && (path == ws.Granted || want == searchTree && subpath.Within(ws.Granted, path))
}

// sharesAround lists the shares that hold path, innermost first, each spelled
// as a prefix of path. Folders are compared by identity, because macOS takes
// several spellings for one name.
func (ws Workspace) sharesAround(path string) []Share {
	identities := make([]fs.FileInfo, len(ws.Shares))
	for i, share := range ws.Shares {
		identities[i], _ = os.Stat(share.Path) // a share that is gone holds nothing
	}
	var around []Share
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil {
			shared, readOnly := false, false
			for i, share := range ws.Shares {
				if os.SameFile(info, identities[i]) {
					shared, readOnly = true, readOnly || share.ReadOnly
				}
			}
			if shared {
				around = append(around, Share{Path: path, ReadOnly: readOnly})
			}
		}
		if path == "/" {
			return around
		}
	}
}

// openParent opens the folder that holds the place, and returns the name in
// it. With create, it makes the folders that are missing.
func (p place) openParent(create bool) (parent *os.Root, name string, err error) {
	parent, err = os.OpenRoot(p.anchor)
	if err != nil {
		return nil, "", err
	}
	if p.path == p.anchor {
		return parent, ".", nil
	}
	names := strings.Split(strings.TrimPrefix(p.path, withSlash(p.anchor)), "/")
	for _, folder := range names[:len(names)-1] {
		child, err := openChild(parent, folder, create)
		parent.Close()
		if err != nil {
			return nil, "", err
		}
		parent = child
	}
	return parent, names[len(names)-1], nil
}

// openChild opens a folder, but not through a symlink. os.Root would follow one
// that stays inside, which could lead a write into a nested read-only share.
func openChild(parent *os.Root, name string, create bool) (*os.Root, error) {
	named, err := parent.Lstat(name)
	if create && errors.Is(err, fs.ErrNotExist) {
		if err := parent.Mkdir(name, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		named, err = parent.Lstat(name)
	}
	if err != nil {
		return nil, err
	}
	if !named.IsDir() {
		return nil, syscall.ENOTDIR
	}
	child, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := child.Stat("."); err != nil || !os.SameFile(named, opened) {
		child.Close()
		return nil, swappedError(filepath.Join(parent.Name(), name))
	}
	return child, nil
}
