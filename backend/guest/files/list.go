//go:build unix

package files

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"paddock/backend/api"
)

// maxTargetShown keeps a listing of nothing but long symlinks within its frame.
const maxTargetShown = 256

func (v View) list(path string) (api.FileListing, error) {
	resolved, err := v.resolve(path)
	if err != nil {
		return api.FileListing{}, err
	}
	dir, info, err := v.open(resolved)
	if err != nil {
		return api.FileListing{}, err
	}
	defer dir.Close()
	listing := api.FileListing{Path: resolved, Entries: []api.FileEntry{}, Roots: v.Shares}
	if !info.IsDir() {
		listing.Path, listing.Single = filepath.Dir(resolved), true
		listing.Entries = append(listing.Entries, entryOf(filepath.Base(resolved), info))
	}
	if _, err := v.admit(filepath.Dir(listing.Path)); err == nil && listing.Path != "/" {
		listing.Parent = filepath.Dir(listing.Path)
	}
	around, _ := v.admit(listing.Path)
	listing.Writable = around.Mode != api.ReadOnly && unix.Faccessat(unix.AT_FDCWD, listing.Path, unix.W_OK, unix.AT_EACCESS) == nil
	if listing.Single {
		return listing, nil
	}
	for !listing.Truncated {
		infos, err := dir.Readdir(1000)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return listing, err
		}
		for _, info := range infos {
			if entry, shown := v.describe(resolved, info); shown {
				listing.Entries = append(listing.Entries, entry)
			}
		}
		listing.Truncated = len(listing.Entries) > api.MaxListed
	}
	slices.SortFunc(listing.Entries, inOrder)
	listing.Entries = listing.Entries[:min(len(listing.Entries), api.MaxListed)]
	return listing, nil
}

func inOrder(a, b api.FileEntry) int {
	if (a.Kind == api.FolderFile) != (b.Kind == api.FolderFile) {
		if a.Kind == api.FolderFile {
			return -1
		}
		return 1
	}
	return cmp.Or(strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), strings.Compare(a.Name, b.Name))
}

func (v View) describe(dir string, info fs.FileInfo) (entry api.FileEntry, shown bool) {
	path := filepath.Join(dir, info.Name())
	if _, err := v.admit(path); err != nil {
		return entry, false
	}
	entry = entryOf(info.Name(), info)
	if info.Mode()&fs.ModeSymlink != 0 {
		if resolved, err := v.resolve(path); err == nil {
			if target, err := os.Lstat(resolved); err == nil {
				entry = entryOf(info.Name(), target)
			}
		}
		target, _ := os.Readlink(path) // those in /proc can be refused
		entry.Link = cmp.Or(target[:min(len(target), maxTargetShown)], "?")
	}
	if !utf8.ValidString(entry.Name) {
		entry.Kind = api.OtherFile // JSON cannot carry its name, so nobody could ask for it
	}
	return entry, true
}

func entryOf(name string, info fs.FileInfo) api.FileEntry {
	entry := api.FileEntry{Name: name, Kind: kindOf(info), Modified: info.ModTime().UTC()}
	if year := entry.Modified.Year(); year < 1 || year > 9999 {
		entry.Modified = time.Unix(0, 0).UTC() // JSON has no such date
	}
	if entry.Kind == api.PlainFile {
		entry.Size, entry.Executable = info.Size(), info.Mode()&0o100 != 0
	}
	return entry
}

func kindOf(info fs.FileInfo) api.FileKind {
	switch {
	case info.IsDir():
		return api.FolderFile
	case info.Mode().IsRegular():
		return api.PlainFile
	}
	return api.OtherFile
}
