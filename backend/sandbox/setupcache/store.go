package setupcache

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/engine/cleanup"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/internal/inuse"
)

const (
	maxResult = 4 << 30
	maxTotal  = 10 << 30
	// A command may fetch the newest of something, which no key can tell.
	maxAge = 7 * 24 * time.Hour

	archiveEnd, recordEnd = ".tar", ".json"
)

// result describes an archive. It is a stored format: only add to it.
type result struct {
	Key string `json:"key"`
	// Scope is the same for the results whose downloads may pass from one to another.
	Scope string `json:"scope"`
	// Commit is empty if the task had files that its commit has not.
	Commit  string    `json:"commit,omitempty"`
	Folder  string    `json:"folder"`
	Task    string    `json:"task"`
	Command string    `json:"command"`
	Size    int64     `json:"size"`
	Made    time.Time `json:"made"`
	Used    time.Time `json:"used"`
}

// Store holds the results, each as an archive that is never changed, and a record that is written after it.
type Store struct {
	dir string

	mu      sync.Mutex // guards the rest, and the folder
	results []result
	// running are the set-ups whose results are being recorded, by each key that they may get.
	running map[string]*flight
	// refused are the keys whose last result could not be kept, so that nobody waits for the next.
	refused map[string]bool
}

// Open deletes what is damaged, too old, or was left unfinished.
func Open(dir string) *Store {
	s := &Store{dir: dir, running: map[string]*flight{}, refused: map[string]bool{}}
	files, _ := os.ReadDir(dir) // there may be none yet
	for _, file := range files {
		key := strings.TrimSuffix(strings.TrimSuffix(file.Name(), archiveEnd), recordEnd)
		if r, whole := s.read(key); !whole {
			_ = os.Remove(filepath.Join(dir, file.Name())) // or at the next start
		} else if file.Name() == key+recordEnd {
			s.results = append(s.results, r)
		}
	}
	s.prune(maxTotal)
	return s
}

func (s *Store) path(key, end string) string { return filepath.Join(s.dir, key+end) }

func (s *Store) read(key string) (r result, whole bool) {
	content, _ := os.ReadFile(s.path(key, recordEnd)) // then it is no JSON
	info, err := os.Stat(s.path(key, archiveEnd))
	return r, json.Unmarshal(content, &r) == nil && err == nil && r.Key == key && info.Size() == r.Size
}

func (s *Store) write(r result) error {
	content, _ := json.Marshal(r) // text, numbers and times always encode
	return atomicfile.WriteUnsynced(s.path(r.Key, recordEnd), content, 0o600)
}

// prune keeps those that were used last.
func (s *Store) prune(room int64) {
	slices.SortFunc(s.results, func(a, b result) int { return b.Used.Compare(a.Used) })
	for _, r := range slices.Clone(s.results) {
		if r.Size > room || time.Since(r.Made) > maxAge {
			_ = s.remove(r.Key) // or at the next start
		} else {
			room -= r.Size
		}
	}
}

func (s *Store) remove(key string) error {
	at := slices.IndexFunc(s.results, func(r result) bool { return r.Key == key })
	if at < 0 {
		return nil
	}
	s.results = slices.Delete(s.results, at, at+1)
	_ = os.Remove(s.path(key, recordEnd)) // it counts for nothing without its archive
	if err := os.Remove(s.path(key, archiveEnd)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Remove deletes a result. A task that is unpacking it is not disturbed.
func (s *Store) Remove(key string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.remove(key)
}

// List implements cleanup.Setups.
func (s *Store) List() (list []cleanup.Setup) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.prune(maxTotal)
	for _, r := range s.results {
		list = append(list, cleanup.Setup{ID: r.Key, Folder: r.Folder, Command: r.Command, Size: r.Size})
	}
	return list
}

func (s *Store) draft() (*os.File, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(s.dir, "draft-")
}

// add takes a draft that is closed, and on the disk.
func (s *Store) add(r result, draft string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.remove(r.Key) // else the rename replaces it
	s.prune(maxTotal - r.Size)
	r.Made, r.Used = time.Now().UTC(), time.Now().UTC()
	if err := inuse.Retry(func() error { return os.Rename(draft, s.path(r.Key, archiveEnd)) }); err != nil {
		return err
	}
	s.results = append(s.results, r)
	return s.write(r) // without that, it serves until the service ends
}

// lend gives the archive of the last used result that suits a second name, in a folder that the sandbox can only read.
func (s *Store) lend(to string, suits func(result) bool) (r result, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.prune(maxTotal)
	at := slices.IndexFunc(s.results, suits)
	if at < 0 {
		return r, false
	}
	if _, whole := s.read(s.results[at].Key); !whole || os.Link(s.path(s.results[at].Key, archiveEnd), to) != nil {
		return r, false
	}
	s.results[at].Used = time.Now().UTC()
	_ = s.write(s.results[at]) // it only decides which goes first
	return s.results[at], true
}

// flight is a set-up that is being recorded.
type flight struct {
	task string
	// hopeful is false once there is no use in waiting for it.
	hopeful func() bool
	ended   chan struct{}
}

// join returns the flight that may bring one of the keys, and is nil for a result that is there or cannot be expected.
// If there is none, it makes own that flight, and the caller has to land it.
func (s *Store) join(keys []string, own *flight) *flight {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		if s.refused[key] || slices.ContainsFunc(s.results, func(r result) bool { return r.Key == key }) {
			return nil
		}
	}
	for _, key := range keys {
		if other := s.running[key]; other != nil {
			return other
		}
	}
	for _, key := range keys {
		s.running[key] = own
	}
	return own
}

func (s *Store) land(keys []string, own *flight, refused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		if s.running[key] == own {
			delete(s.running, key)
		}
		if delete(s.refused, key); refused {
			s.refused[key] = true
		}
	}
	close(own.ended)
}
