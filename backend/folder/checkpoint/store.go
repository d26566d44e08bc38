// Package checkpoint keeps the states of folders, content-addressed, outside them.
// Scan stores a folder as a tree, Compare lists what differs between two trees,
// and Restore carries such changes out on disk. docs/checkpoints.md has the format.
package checkpoint

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/internal/memory"
)

const (
	formatVersion = 2
	// DefaultBudget is the space that one folder's checkpoints may take.
	DefaultBudget = 5 << 30
	// After this long unused, a folder's index and stat cache leave memory.
	idleTime = 10 * time.Minute
)

// Store holds the checkpoints of all folders. One process uses it at a time.
type Store struct {
	// Sync is called before a folder is scanned and after it is restored, for one that mirrors a sandbox's. It may be nil.
	// Set it before the first use.
	Sync func(ctx context.Context, path string, thorough bool) error

	dir string

	mu      sync.Mutex // guards folders
	folders map[string]*Folder
}

// Open returns the store in dir, which is made when it is first written to.
func Open(dir string) *Store { return &Store{dir: dir, folders: map[string]*Folder{}} }

// Folder is one folder with its checkpoints. Use it only between Lock and its unlock.
// A tree that no Record holds, and that is not kept by name, lasts only until then.
type Folder struct {
	// Path is the folder's real path on the computer.
	Path string

	store    *Store
	follower follower

	mu        sync.Mutex
	dir       string
	opened    bool
	settings  settings
	records   []Record
	logSize   int64 // of the whole lines in the log
	packs     *packs
	cache     *cache
	trees     map[Hash][]named // decoded under this lock
	oversized *refusal         // at the last scan
	idle      *time.Timer

	// What the last Prune left.
	prunedTo      int64
	prunedRecords int
}

// settings is folder.json.
type settings struct {
	Version int             `json:"version"`
	Path    string          `json:"path"`
	Budget  int64           `json:"budget,omitempty"`
	Kept    map[string]Hash `json:"kept,omitempty"`
}

// Lock returns the folders at those real paths, in that order, for the caller alone.
// Take all that are needed in one call: two calls can deadlock.
func (s *Store) Lock(paths ...string) (folders []*Folder, unlock func(), err error) {
	byPath := map[string]*Folder{}
	for _, path := range paths {
		byPath[path] = s.folder(path)
		folders = append(folders, byPath[path])
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		byPath[path].mu.Lock()
	}
	unlock = func() {
		for _, f := range byPath {
			f.unlock()
		}
	}
	for _, f := range folders {
		if err := f.open(); err != nil {
			unlock()
			return nil, nil, err
		}
	}
	return folders, unlock, nil
}

func (s *Store) folder(path string) *Folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders[path] == nil {
		key := sha256.Sum256([]byte(path))
		s.folders[path] = &Folder{Path: path, store: s, dir: filepath.Join(s.dir, hex.EncodeToString(key[:12]))}
	}
	return s.folders[path]
}

// Forget deletes all checkpoints of a folder.
func (s *Store) Forget(path string) error {
	f := s.folder(path)
	f.mu.Lock()
	defer f.unlock()
	f.opened, f.packs, f.cache = false, nil, nil
	return os.RemoveAll(f.dir)
}

func (f *Folder) sync(ctx context.Context, thorough bool) error {
	if f.store.Sync == nil {
		return nil
	}
	return f.store.Sync(ctx, f.Path, thorough)
}

func (f *Folder) unlock() {
	f.trees = nil
	if f.packs != nil {
		f.packs.closeFiles()
	}
	if f.idle == nil {
		f.idle = time.AfterFunc(idleTime, f.rest)
	}
	f.idle.Reset(idleTime)
	f.mu.Unlock()
}

// Rest takes a folder's index and stat cache out of memory now, unless a sandbox runs on it.
func (s *Store) Rest(path string) {
	f := s.folder(path)
	f.follower.mu.Lock()
	followed := len(f.follower.listeners) > 0
	f.follower.mu.Unlock()
	if !followed {
		f.rest()
	}
}

func (f *Folder) rest() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cache != nil && f.cache.unsaved > 0 {
		f.saveCache()
	}
	f.packs, f.cache = nil, nil
	memory.Discarded()
}

func (f *Folder) file(name string) string { return filepath.Join(f.dir, name) }

func (f *Folder) open() error {
	// Someone who needs the space may delete the store while the service runs.
	if f.opened && f.packs != nil && f.packs.intact() {
		f.upgrade()
		return nil
	}
	f.opened, f.packs, f.cache = false, nil, nil
	f.settings = settings{Version: formatVersion, Path: f.Path}
	data, err := os.ReadFile(f.file("folder.json"))
	if errors.Is(err, fs.ErrNotExist) {
		f.prunedTo, f.prunedRecords = 0, 0
		if err = os.MkdirAll(f.dir, 0o700); err == nil {
			err = f.saveSettings(f.settings)
		}
	} else if err == nil {
		err = json.Unmarshal(data, &f.settings)
	}
	if f.settings.Version > formatVersion {
		return api.Errorf(api.CodeConflict, "A newer Paddock stored the checkpoints of %s.", f.Path).Then("Upgrade Paddock.")
	}
	if err == nil {
		err = f.readLog()
	}
	if err == nil {
		f.packs, err = openPacks(f.file("packs"))
	}
	if f.opened = err == nil; f.opened {
		f.upgrade()
	}
	return f.explain(err)
}

// upgrade keeps an older release from taking newer packs for damaged ones. Nothing else has to change.
func (f *Folder) upgrade() {
	if changed := f.settings; changed.Version < formatVersion {
		changed.Version = formatVersion
		_ = f.saveSettings(changed) // on a full disk it can still be read, and the next Lock tries again
	}
}

func (f *Folder) saveSettings(changed settings) error {
	data, err := json.Marshal(changed)
	if err == nil {
		err = atomicfile.Write(f.file("folder.json"), data, 0o600)
	}
	if err == nil {
		f.settings = changed
	}
	return f.explain(err)
}

// Keep saves a tree from pruning under a name, in place of the one before. The zero Hash lets go.
func (f *Folder) Keep(name string, tree Hash) error {
	changed := f.settings
	changed.Kept = map[string]Hash{}
	maps.Copy(changed.Kept, f.settings.Kept)
	if changed.Kept[name] = tree; tree == (Hash{}) {
		delete(changed.Kept, name)
	}
	return f.saveSettings(changed)
}

// Kept returns the tree that is kept under a name.
func (f *Folder) Kept(name string) (tree Hash, found bool) {
	tree, found = f.settings.Kept[name]
	return tree, found
}
