package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/internal/watch"
)

const (
	maxEntries   = 1_000_000
	maxTotalSize = 20 << 30
	maxDepth     = 200
	batchSize    = 128
)

// Snapshot is a folder's state, as a Scan stored it.
type Snapshot struct {
	Tree  Hash
	Files int    // files and symlinks, not counting any .git
	Mode  uint16 // of the folder itself
	// Unreadable lists, in order, the paths whose content could not be read.
	Unreadable []string
	// Deferred is set if a scan in the background has left a large file as it was before.
	Deferred bool
	// Missing is set if the folder itself is gone. It then reads as empty.
	Missing bool
}

// status is what stat says of a name.
type status struct {
	kind  Kind
	mode  uint16
	stamp stamp
	// linked is true of a file that has another name too.
	linked bool
	holes  int64 // bytes of a sparse file that take no space
}

// scanner walks one folder, on several goroutines, and brings the cache's nodes up to date.
type scanner struct {
	ctx     context.Context
	fail    context.CancelCauseFunc
	folder  *Folder
	filter  *Filter
	effort  Effort
	feed    *feed
	packer  *packer // nil while it only measures
	started time.Time
	// Before largeAfter, a scan in the background reads no large file.
	largeAfter time.Time
	topMode    uint16
	helpers    chan struct{}

	entries, size, cost atomic.Int64
	found               findings

	mu      sync.Mutex // guards indexes
	indexes repo.Indexes
}

// level is an open folder of the walk.
type level struct {
	dir
	prefix string // its path from the top, ending in a slash; empty for the top
	depth  int
	inGit  bool
	only   scope
}

// Scan stores the folder as it is now. If it fails, nothing is stored.
func (f *Folder) Scan(ctx context.Context, filter *Filter) (Snapshot, error) {
	return f.ScanWith(ctx, filter, Thorough)
}

// ScanWith is Scan with a choice of effort.
func (f *Folder) ScanWith(ctx context.Context, filter *Filter, effort Effort) (Snapshot, error) {
	if err := f.checkPath(); errors.Is(err, fs.ErrNotExist) {
		return Snapshot{Missing: true}, nil
	} else if err != nil {
		return Snapshot{}, err
	}
	if r := f.oversized; r != nil && effort != Thorough && r.filterKey == filter.key() && time.Now().Before(r.until) {
		return Snapshot{}, r.err
	}
	f.finishRestore()
	if err := f.sync(ctx, effort == Thorough); err != nil {
		return Snapshot{}, err
	}
	f.loadCache()
	began, before := time.Now(), f.cache.root.Hash
	snapshot, again, err := f.scanOnce(ctx, filter, effort)
	if again {
		snapshot, _, err = f.scanOnce(ctx, filter, effort)
	}
	if f.oversized = nil; api.HasCode(err, api.CodeTooLarge) {
		f.oversized = &refusal{err, filter.key(), time.Now().Add(restFactor * time.Since(began))}
	}
	if err == nil && snapshot.Tree != before {
		f.follower.announce() // the events are taken, and this caller may record nothing
	}
	return snapshot, err
}

// refusal is the answer for a folder that is too large, until it is worth measuring again.
type refusal struct {
	err       error
	filterKey string
	until     time.Time
}

func (f *Folder) scanOnce(ctx context.Context, filter *Filter, effort Effort) (_ Snapshot, again bool, err error) {
	c, s := f.cache, f.newScanner(filter, effort)
	var changes watch.Changes
	var only scope
	if s.feed, changes = f.follower.take(); effort != Thorough && !changes.All && c.feed == s.feed && c.filterKey == filter.key() {
		only = c.scope(changes.Paths)
	}
	c.feed, s.largeAfter = nil, c.largeAfter
	if c.root.Kind == None || f.oversized != nil {
		// Refuse a folder that is too large before any of it is read.
		if err := f.newScanner(filter, effort).run(ctx, &node{}, nil); err != nil {
			return Snapshot{}, false, err
		}
	}
	s.packer = &packer{packs: f.packs}
	if err = s.packer.finish(s.run(ctx, &c.root, only)); err != nil {
		f.cache = nil // it names objects that were not stored
		return Snapshot{}, false, f.explain(err)
	}
	if c.unsaved += s.cost.Load(); c.unsaved > saveAbove {
		f.saveCache()
	}
	again = c.advance(s, only == nil)
	return Snapshot{Tree: c.root.Hash, Files: int(c.root.Size), Mode: s.topMode, Unreadable: c.unreadable,
		Deferred: len(s.found.deferred) > 0}, again, nil
}

// checkPath refuses a folder that has become a symlink, as a sandbox that shares its parent can make it.
func (f *Folder) checkPath() error {
	resolved, err := filepath.EvalSymlinks(f.Path)
	if err == nil && resolved != f.Path {
		return api.Errorf(api.CodeConflict, "The folder %s has become a link to %s.", f.Path, resolved).Then("Remove the link, and try again.")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return f.unreadable(err)
	}
	return err
}

func (f *Folder) unreadable(err error) error {
	return api.Errorf(api.CodeConflict, "The folder %s cannot be read (%v).", f.Path, err).
		Then("Check its permissions. If the sandbox took them away, an undo gives them back.")
}

func (f *Folder) newScanner(filter *Filter, effort Effort) *scanner {
	return &scanner{
		folder: f, filter: filter, effort: effort, indexes: repo.Indexes{}, started: time.Now(),
		helpers: make(chan struct{}, min(2*runtime.GOMAXPROCS(0), 16)-1),
	}
}

func (s *scanner) run(ctx context.Context, root *node, only scope) error {
	f := s.folder
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	top, err := openTop(f.Path)
	if err != nil {
		return f.unreadable(err)
	}
	defer top.close()
	own, err := top.stat(".") // which also fails if the folder can be listed and not entered
	if err != nil {
		return f.unreadable(err)
	}
	s.topMode = own.mode
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	if err := s.scanDir(&level{dir: top, only: only}, root, b); err != nil {
		return f.unreadable(err)
	}
	return context.Cause(s.ctx)
}

// scanDir returns an error only if the folder cannot be listed. Others end the whole scan.
func (s *scanner) scanDir(at *level, n *node, b *buffers) error {
	var changed atomic.Bool
	if n.Kind != Dir {
		at.only = nil
	}
	if at.only == nil || !n.hasAll(at.only) {
		names, err := at.names(b.read)
		if err != nil {
			return err
		}
		found := len(names)
		if at.only != nil {
			found = len(at.only)
		}
		if s.entries.Add(int64(found)) > maxEntries {
			s.tooLarge("1,000,000 files")
		}
		slices.Sort(names)
		changed.Store(n.align(names) || n.Kind != Dir)
	}
	var helpers sync.WaitGroup
	for batch := range slices.Chunk(n.children, batchSize) {
		if len(n.children) <= batchSize || at.only != nil && len(at.only) <= batchSize ||
			!s.delegate(&helpers, func(b *buffers) { s.scanBatch(at, batch, &changed, b) }) {
			s.scanBatch(at, batch, &changed, b)
		}
	}
	helpers.Wait()
	if changed.Load() && s.packer != nil && s.ctx.Err() == nil {
		s.storeTree(n, b)
	}
	n.Kind = Dir
	return nil
}

// delegate does work on another goroutine, if one is free.
func (s *scanner) delegate(helpers *sync.WaitGroup, work func(*buffers)) bool {
	select {
	case s.helpers <- struct{}{}:
	default:
		return false
	}
	helpers.Go(func() {
		b := bufferPool.Get().(*buffers)
		work(b)
		bufferPool.Put(b)
		<-s.helpers
	})
	return true
}

func (s *scanner) tooLarge(limit string) {
	s.fail(api.Errorf(api.CodeTooLarge, "%s holds more than %s, which is too much for a checkpoint.", s.folder.Path, limit).
		Then("Share a smaller folder, or hide the bulk of it with --hide."))
}
