package remotecopy

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/store"
)

const registryKey = "sentFolders"

// entry is one copy that this device has sent, or has begun to. Its JSON is a stored format: only add to it.
type entry struct {
	// ID is random, so only the server that was told it can name it, whatever that remote is called by now.
	ID        string   `json:"id"`
	Remote    string   `json:"remote"`
	Sandbox   string   `json:"sandbox"`
	Folder    string   `json:"folder"`
	ReadOnly  bool     `json:"readOnly,omitempty"`
	Hide      []string `json:"hide,omitempty"`
	Show      []string `json:"show,omitempty"`
	ShareDeps bool     `json:"shareDeps,omitempty"`
	// Place is the path that the folder was sent from, once it has been moved.
	Place string `json:"place,omitempty"`
	// Task is the task as it began, if the copy is one's.
	Task *api.Task `json:"task,omitempty"`
	// Beside are the folders that the sandbox had from this device when this one was sent.
	Beside []string  `json:"beside,omitempty"`
	Time   time.Time `json:"time"`
}

func (e entry) folder(device string) api.Folder {
	return api.Folder{Path: e.Folder, Mode: api.Copy, ReadOnly: e.ReadOnly, Sent: e.ID, From: device}
}

func (e entry) in(sandbox api.Sandbox) bool {
	return strings.EqualFold(sandbox.Name, e.Sandbox) && slices.ContainsFunc(sandbox.Folders, func(folder api.Folder) bool {
		return folder.Sent == e.ID
	})
}

// sentCopies is all that the registry holds. Its JSON is a stored format: only add to it.
type sentCopies struct {
	Copies []entry `json:"copies"`
	// Hide has, by remote and sandbox, the globs that this device has asked for, also where it has sent no folder yet.
	Hide map[string][]string `json:"hide"`
}

type registry struct {
	db *store.Store

	mu   sync.Mutex      // guards what is stored, and busy
	busy map[string]bool // the ids of copies that a request is still about
}

func (l *registry) read() (sentCopies, error) {
	p := sentCopies{}
	err := l.db.Get(registryKey, &p)
	return p, err
}

func (l *registry) change(change func(*sentCopies)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	p, err := l.read()
	if err != nil {
		return err
	}
	change(&p)
	return l.db.Set(registryKey, p)
}

// where lists entries, but for those that are busy if idle is set.
func (l *registry) where(idle bool, wanted func(entry) bool) ([]entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p, err := l.read()
	return slices.DeleteFunc(p.Copies, func(e entry) bool { return idle && l.busy[e.ID] || !wanted(e) }), err
}

// of lists the entries for sandboxes of that name, on any remote.
func (l *registry) of(sandbox string) ([]entry, error) {
	return l.where(false, func(e entry) bool { return strings.EqualFold(e.Sandbox, sandbox) })
}

// add stores entries, which are busy until done is called.
func (l *registry) add(entries []entry) (done func(), err error) {
	err = l.change(func(p *sentCopies) {
		p.Copies = append(p.Copies, entries...)
		for _, e := range entries {
			l.busy[e.ID] = true
		}
	})
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, e := range entries {
			delete(l.busy, e.ID)
		}
	}, err
}

func (s Sandbox) key() string { return strings.ToLower(s.remote + "/" + s.name) }

func (s Sandbox) hidden() ([]string, error) {
	p, err := s.registry.read()
	return p.Hide[s.key()], err
}

// remember notes what a sandbox hides, and for those of its copies whether dependency folders are sent.
func (s Sandbox) remember(hide []string, shareDeps bool, of []entry) error {
	before, err := s.hidden()
	if err == nil && slices.Equal(before, hide) && !slices.ContainsFunc(of, func(e entry) bool { return e.ShareDeps != shareDeps }) {
		return nil
	}
	return s.registry.change(func(p *sentCopies) {
		all := map[string][]string{}
		maps.Copy(all, p.Hide)
		if all[s.key()], p.Hide = hide, all; len(hide) == 0 {
			delete(all, s.key())
		}
		for i, e := range p.Copies {
			if holds(of, e) {
				p.Copies[i].ShareDeps = shareDeps
			}
		}
	})
}

func holds(entries []entry, e entry) bool {
	return slices.ContainsFunc(entries, func(other entry) bool { return other.ID == e.ID })
}
