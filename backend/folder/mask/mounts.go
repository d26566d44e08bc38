package mask

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/internal/watch"
)

// A private folder that the person deletes is made anew after this long, so that their `rm -r` can finish.
const remakeDelay = time.Second

// Mounts keeps a running sandbox's masks, stand-ins and private folders mounted. The computer can undo any of them,
// by replacing the file or folder below. Once it has started, its methods may be called from any goroutine.
type Mounts struct {
	// Sandbox is its name, for the next step of a failure.
	Sandbox string
	Keys    *Keys
	Mounter OpenMounter
	// BootFolder is the computer's side of link.BootDir.
	BootFolder string
	// Arrival is attached by Start.
	Arrival Arrival
	// Report is told what is mounted.
	Report func(api.Covers)
	// Fail is called once, in a goroutine of its own, if a mount cannot be restored. It must end Start's context.
	Fail func(error)

	ctx      context.Context
	settings atomic.Pointer[Settings]
	failure  sync.Once
	tools    toolCalls

	mu       sync.Mutex             // guards the rest
	feeds    map[string]*folderFeed // by folder
	away     []string               // the folders, by their paths inside, that the sandbox does not have just now
	hidden   map[string]bool
	standIns []string // the paths of those that were last mounted
	mounter  *mounter
	remake   *time.Timer
}

// Start mounts all, and keeps it so until ctx ends.
func (m *Mounts) Start(ctx context.Context) error {
	m.Keys.endCalls() // of an earlier link
	m.ctx, m.feeds, m.hidden = ctx, map[string]*folderFeed{}, map[string]bool{}
	_, err := m.Refold(m.Arrival)
	if context.AfterFunc(ctx, m.close); err != nil {
		return err
	}
	return m.takeOver()
}

// close leaves the mounter to work on alone, for as long as the sandbox runs.
func (m *Mounts) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, feed := range m.feeds {
		feed.end()
	}
	m.mounter.close()
}

// Reload follows a change to what is hidden or shown.
func (m *Mounts) Reload() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.Keys.settings()
	if old := m.settings.Swap(&s); !slices.Equal(old.Hide, s.Hide) {
		clear(m.hidden)
		for _, feed := range m.feeds {
			feed.Refresh()
		}
	}
	for folder := range m.feeds {
		m.note(folder, watch.Changes{All: true})
	}
	return m.mount()
}

// Check returns once all that the computer has saved so far is masked, or the sandbox has stopped for want of that.
// A nil Mounts has nothing to check.
func (m *Mounts) Check() {
	if m != nil && !m.update((*watch.Feed).Take, false) {
		<-m.ctx.Done()
	}
}

// Call is Check for a command or an edit. Until end is called, new key files that its text names count as the sandbox's own.
func (m *Mounts) Call(text string) (end func()) {
	if m == nil {
		return func() {}
	}
	m.Check()
	ended := m.Keys.begin(text)
	return sync.OnceFunc(func() {
		m.update((*watch.Feed).Take, false)
		ended()
	})
}

// update takes in the changes, and reports whether all is mounted.
func (m *Mounts) update(take func(*watch.Feed) watch.Changes, due bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ctx.Err() != nil {
		return false
	}
	for folder, feed := range m.feeds {
		due = m.note(folder, take(feed.Feed)) || due
	}
	// A checkpoint's scan may have met a new file first.
	if !due && !m.mounter.ended() && slices.Equal(m.standIns, m.Keys.paths()) {
		return true
	}
	err := m.mount()
	if err != nil && m.ctx.Err() == nil {
		m.standIns = []string{""} // so that each later check tries again
		m.failure.Do(func() { go m.Fail(err) })
	}
	return err == nil
}

// note takes in one folder's changes, and reports whether they concern a mount.
func (m *Mounts) note(folder string, changes watch.Changes) (due bool) {
	s := m.settings.Load()
	if changes.All {
		changes.Paths = []string{"."}
	}
	var candidates []string
	visit := func(path string, isDir bool) bool {
		if share.HiddenIn(s.Folders, s.Hide, path) {
			// No mount lies on a symlink, so the mask goes on what it leads to.
			target := share.RealPath(path)
			if at := share.Innermost(s.Folders, target); share.InPlace(s.Folders, target) && s.Folders[at].Path != target {
				m.hidden[target], due = true, true
			}
		} else if !isDir && m.Keys.mayKeep(filepath.Base(path)) {
			candidates = append(candidates, path)
		}
		return isDir && (path == folder || s.enters(path))
	}
	kept, lookAgain := m.Keys.paths(), false
	for _, relative := range changes.Paths {
		path := filepath.Join(folder, relative)
		info, err := os.Lstat(path)
		if visit(path, err == nil && info.IsDir()) {
			share.Walk(m.ctx, path, func(path string, entry fs.DirEntry) bool { return visit(path, entry.IsDir()) })
		}
		if holdsAny(path, s.Private) {
			due = true
			m.remakeLater()
		}
		due = due || m.hidden[path] || holdsAny(path, kept)
		// Git may have begun to track one.
		lookAgain = lookAgain || holdsAny(path, kept) || filepath.Base(path) == "index"
	}
	if lookAgain {
		candidates = append(candidates, kept...) // last, so that a file that has moved is met before it is missed
	}
	m.Keys.look(candidates...)
	return due
}

// holdsAny reports whether any of the sorted paths is path, or lies in it.
func holdsAny(path string, sorted []string) bool {
	_, found := slices.BinarySearch(sorted, path)
	path += string(filepath.Separator)
	below, _ := slices.BinarySearch(sorted, path)
	return found || below < len(sorted) && strings.HasPrefix(sorted[below], path)
}

func (m *Mounts) remakeLater() {
	if m.remake != nil {
		m.remake.Reset(remakeDelay)
		return
	}
	m.remake = time.AfterFunc(remakeDelay, func() {
		if s := m.settings.Load(); m.ctx.Err() == nil {
			share.MakePrivate(s.Folders, s.Private) // the feed reports what that makes
		}
	})
}
