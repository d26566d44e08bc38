// Package transfer takes a git repository into a private copy, and the commits made
// there back. On the computer git runs only in a scratch repository of Paddock's
// own, which borrows objects: it runs no hook, and reads only the settings that it is handed.
package transfer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"paddock/backend/git/repo"
	"paddock/backend/internal/bounded"
	"paddock/backend/internal/filetype"
)

const (
	head        = "HEAD"
	heads       = "refs/heads/"
	maxRefs     = 500_000
	maxRefFile  = 4096
	maxMetaFile = 256 << 20
)

var (
	objectID    = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	errTooMany  = errors.New("it has over 500,000 branches and tags")
	errNotPlain = errors.New("it is not a plain file of a usual size")
)

// Repository is where a checkout keeps its git data.
type Repository struct {
	Own    string // holds HEAD and the index
	Common string // holds objects and refs; another folder for a linked worktree
}

// Find returns the repository at the top of a folder. If the folder is a linked worktree, main
// is its main git folder, which the caller has verified. No other pointer or symlink is followed.
func Find(folder, main string) (r Repository, found bool) {
	r = Repository{Own: filepath.Join(folder, ".git"), Common: filepath.Join(folder, ".git")}
	if main != "" {
		pointer, _ := read(folder, ".git", maxRefFile) // without it, the checks below fail
		r = Repository{Own: filepath.Join(main, "worktrees", filepath.Base(strings.TrimRight(string(pointer), "\r\n"))), Common: main}
	}
	// One with a reftable can take work in, but cannot be rebuilt.
	return r, r.Exists() && !r.hasReftable()
}

// Exists reports whether git would take it for a repository. It follows no symlink.
func (r Repository) Exists() bool {
	for _, path := range []string{r.Own, r.Common, filepath.Join(r.Common, "objects"), filepath.Join(r.Common, "refs")} {
		if info, err := os.Lstat(path); err != nil || !info.IsDir() {
			return false
		}
	}
	return exists(r.Own, head)
}

func (r Repository) hasReftable() bool { return exists(r.Common, "reftable") }

// SelfContained reports whether a plain copy of its .git is a whole repository.
func (r Repository) SelfContained() bool {
	return r.Own == r.Common && !exists(r.Common, "objects/info/alternates")
}

func exists(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

// read returns a plain file that lies in a folder, or nothing if there is none.
func read(folder, name string, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(folder + string(filepath.Separator))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return readIn(root, name, limit)
}

func readIn(root *os.Root, name string, limit int64) ([]byte, error) {
	content, err := bounded.ReadFile(root, name, limit)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, bounded.ErrNotRegular), errors.Is(err, bounded.ErrTooLarge):
		return nil, &fs.PathError{Op: "read", Path: name, Err: errNotPlain}
	}
	return content, err
}

// Refs returns what each ref names, and HEAD if it is on no branch. It only reads files.
func (r Repository) Refs() (map[string]string, error) {
	root, err := os.OpenRoot(r.Common + string(filepath.Separator))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	refs, visited := map[string]string{}, 0
	if r.hasReftable() {
		return refs, repo.ReadReftables(func(name string) ([]byte, error) { return readIn(root, name, maxMetaFile) }, refs)
	}
	// Loose refs first, as git does: one that is packed meanwhile is then not missed.
	if err := readLoose(root, "refs", refs, &visited); err != nil {
		return nil, err
	}
	packed, err := readIn(root, "packed-refs", maxMetaFile)
	if err != nil {
		return nil, err
	}
	if readPacked(packed, refs); len(refs) > maxRefs {
		return nil, errTooMany
	}
	current, err := read(r.Own, head, maxRefFile)
	if id := strings.TrimSpace(string(current)); objectID.MatchString(id) {
		refs[head] = id
	}
	return refs, err
}

// readPacked adds the refs that are not there yet.
func readPacked(packed []byte, refs map[string]string) {
	for line := range strings.Lines(string(packed)) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); objectID.MatchString(id) && refs[name] == "" {
			refs[name] = id
		}
	}
}

func readLoose(root *os.Root, folder string, refs map[string]string, visited *int) error {
	open, err := root.Open(folder + "/.") // the dot keeps a pipe from being opened
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	entries, err := open.ReadDir(-1)
	open.Close()
	if *visited += len(entries); *visited > maxRefs || len(folder) > maxRefFile {
		return errTooMany
	}
	for _, entry := range entries {
		switch name := folder + "/" + entry.Name(); {
		case err != nil:
		case entry.IsDir():
			err = readLoose(root, name, refs, visited)
		case filetype.IsRegularEntry(entry) && !strings.HasSuffix(name, ".lock"):
			var content []byte
			if content, err = readIn(root, name, maxRefFile); errors.Is(err, errNotPlain) {
				err = nil // such as a .DS_Store
			}
			if id := strings.TrimSpace(string(content)); objectID.MatchString(id) {
				refs[name] = id
			}
		}
	}
	return err
}
