package guard

import (
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"paddock/backend/internal/subpath"
)

const (
	// ownMemory bounds the copies of the person's hooks and settings.
	ownMemory = 32 << 20
	// keptDiscards is how many discarded files stay.
	keptDiscards = 200
)

// state is all that outlives the service, beside the records of what is set aside.
// Both are stored formats: only add to them. They are gob, as JSON would alter a path that is not UTF-8.
type state struct {
	// Holders are the sandboxes that may be writing, by id.
	Holders map[string]holder
	// Trusted holds all that was ever there before a start, or was kept, so that an undo can bring it back.
	Trusted map[string]bool
	// Own is the last unsuspected version of each item, by path.
	Own map[string]file
	// Repositories are the .git folders that were there before the start, by path.
	Repositories map[string]identities
	// Formerly has the earlier paths of each shared folder that was moved, as Trusted goes by path.
	Formerly map[string][]string

	dirty bool
}

type holder struct {
	Name    string
	Folders []string
	// Passing is a hold that ends with the service's own work.
	Passing bool
	// Identities are those of the folders when the hold began, by path.
	Identities map[string]string

	idle bool // nothing has run in the sandbox since the hold began
}

type identities struct{ Own, Parent string }

func (st *state) trust(path, role, claim string) {
	for _, key := range []string{path, role} {
		if key != "" && !st.Trusted[digest(key, claim)] {
			st.Trusted[digest(key, claim)], st.dirty = true, true
		}
	}
}

func (st *state) trusts(path, role, claim string) bool {
	trusted := func(key string) bool { return key != "" && st.Trusted[digest(key, claim)] }
	return trusted(path) || trusted(role) || slices.ContainsFunc(st.formerPaths(path), trusted)
}

// remember keeps what a survey found in order, to put back when it is overwritten.
func (st *state) remember(s *survey) {
	size := 0
	for _, own := range st.Own {
		size += len(own.Content)
	}
	for path, it := range s.items {
		growth := len(it.file.Content) - len(st.Own[path].Content)
		if !it.suspect && it.file.Whole && it.kind != closed && st.Own[path] != it.file && size+growth <= ownMemory {
			st.Own[path], st.dirty = it.file, true
			size += growth
		}
	}
}

// holding returns the sandbox that shares a path most closely, and that folder.
func (st *state) holding(path string) (sandbox, folder string) {
	for _, h := range st.Holders {
		for _, shared := range h.Folders {
			if subpath.Within(shared, path) && (len(shared) > len(folder) || shared == folder && h.Name < sandbox) {
				sandbox, folder = h.Name, shared
			}
		}
	}
	return sandbox, folder
}

func (st *state) held(path string) bool {
	_, folder := st.holding(path)
	return folder != ""
}

// storage is the guard's folder on the computer, out of every sandbox's reach.
type storage struct{ root *os.Root }

const (
	stateFile    = "ledger" // a stored name
	asideDir     = "aside"
	discardedDir = "discarded"
)

func openStorage(dir string) (storage, error) {
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, asideDir), 0o700), os.MkdirAll(filepath.Join(dir, discardedDir), 0o700)); err != nil {
		return storage{}, err
	}
	root, err := os.OpenRoot(dir)
	return storage{root}, err
}

func (s storage) write(name string, value any) error {
	var encoded strings.Builder
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return put(s.root, name, file{Mode: 0o600, Content: encoded.String()})
}

func (s storage) read(name string, value any) error {
	opened, err := s.root.Open(name)
	if err != nil {
		return err
	}
	defer opened.Close()
	return gob.NewDecoder(opened).Decode(value)
}

func newState() *state {
	return &state{
		Holders: map[string]holder{}, Trusted: map[string]bool{}, Own: map[string]file{}, Repositories: map[string]identities{},
		Formerly: map[string][]string{},
	}
}

func (s storage) names(dir string) []string {
	entries, _ := fs.ReadDir(s.root.FS(), dir) // made by openStorage
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, parkedPrefix) })
}

// discard files a text away under the time and its name, and drops the oldest.
func (s storage) discard(path, text string) error {
	name := time.Now().UTC().Format("20060102-150405.000000-") + strings.Map(plainRune, filepath.Base(path))
	if err := put(s.root, filepath.Join(discardedDir, name[:min(len(name), 100)]+".txt"), file{Mode: 0o600, Content: text}); err != nil {
		return err
	}
	names := s.names(discardedDir)
	for _, old := range names[:max(0, len(names)-keptDiscards)] {
		_ = s.root.Remove(filepath.Join(discardedDir, old)) // tried again next time
	}
	return nil
}

func plainRune(r rune) rune {
	if r < 0x80 && isInName(byte(r)) {
		return r
	}
	return '_'
}
