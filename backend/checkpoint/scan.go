package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/git/repo"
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
	Files int    // files and links, not counting any .git
	Mode  uint16 // of the folder itself
	// Entries counts all that the scan had to look at, and so measures its cost.
	Entries int
	// Missing is set if the folder itself is gone. It then reads as empty.
	Missing bool
}

// status is what stat says of a name.
type status struct {
	kind  Kind
	mode  uint16
	stamp stamp
}

// scanner walks one folder, on several goroutines, and brings the cache's nodes up to date.
type scanner struct {
	ctx     context.Context
	fail    context.CancelCauseFunc
	folder  string
	filter  *Filter
	watch   *Watch
	packer  *packer // nil while it only measures
	started time.Time
	topMode uint16
	helpers chan struct{}

	entries, size, cost atomic.Int64

	mu      sync.Mutex // guards indexes
	indexes repo.Indexes
}

// level is an open folder of the walk.
type level struct {
	dir
	prefix string // its path from the top, ending in a slash; empty for the top
	depth  int
	inGit  bool
}

// Scan stores the folder as it is now. If it fails, nothing is stored.
func (f *Folder) Scan(ctx context.Context, filter *Filter) (Snapshot, error) {
	return f.ScanAndWatch(ctx, filter, nil)
}

// ScanAndWatch is Scan, and makes a Watch cover all that it goes through.
func (f *Folder) ScanAndWatch(ctx context.Context, filter *Filter, watch *Watch) (Snapshot, error) {
	if err := f.checkPath(); errors.Is(err, fs.ErrNotExist) {
		watch.Close()
		return Snapshot{Missing: true}, nil
	} else if err != nil {
		return Snapshot{}, err
	}
	f.finishRestore()
	f.loadCache()
	if f.cache.root.Kind == None || f.oversized {
		// Refuse a folder that is too large before any of it is read.
		if _, err := f.scanInto(ctx, &node{}, filter, nil, nil); err != nil {
			return Snapshot{}, err
		}
	}
	root, writer := &f.cache.root, &packer{packs: f.packs}
	s, err := f.scanInto(ctx, root, filter, writer, watch)
	f.oversized = api.HasCode(err, api.CodeTooLarge)
	if err = writer.finish(err); err != nil {
		f.cache = nil // it names objects that were not stored
		return Snapshot{}, f.explain(err)
	}
	if f.cache.unsaved += s.cost.Load(); f.cache.unsaved > saveAbove {
		f.saveCache()
		go debug.FreeOSMemory() // an idle service would hold on to it for minutes
	}
	return Snapshot{Tree: root.Hash, Files: int(root.Size), Mode: s.topMode, Entries: int(s.entries.Load())}, nil
}

// checkPath refuses a folder that has become a link, as a sandbox that shares its parent can make it.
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
	return api.Errorf(api.CodeConflict, "The folder %s cannot be read (%v).", f.Path, err).Then("Check its permissions. If the sandbox took them away, an undo gives them back.")
}

func (f *Folder) scanInto(ctx context.Context, root *node, filter *Filter, writer *packer, watch *Watch) (*scanner, error) {
	s := &scanner{folder: f.Path, filter: filter, watch: watch, indexes: repo.Indexes{}, packer: writer, started: time.Now(), helpers: make(chan struct{}, min(2*runtime.GOMAXPROCS(0), 16)-1)}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	top, err := openTop(f.Path)
	if err != nil {
		return s, f.unreadable(err)
	}
	defer top.close()
	own, err := top.stat(".") // which also fails if the folder can be listed and not entered
	if err != nil {
		return s, f.unreadable(err)
	}
	s.topMode = own.mode
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	if err := s.scanDir(&level{dir: top}, root, b); err != nil {
		return s, f.unreadable(err)
	}
	return s, context.Cause(s.ctx)
}

// scanDir returns an error only if the folder cannot be listed. Others end the whole scan.
func (s *scanner) scanDir(at *level, n *node, b *buffers) error {
	s.watch.add(at.dir)
	names, err := at.names(b.read)
	if err != nil {
		return err
	}
	if s.entries.Add(int64(len(names))) > maxEntries {
		s.tooLarge("1,000,000 files")
	}
	slices.Sort(names)
	var changed atomic.Bool
	changed.Store(n.align(names) || n.Kind != Dir)

	var helpers sync.WaitGroup
	for batch := range slices.Chunk(n.children, batchSize) {
		if len(n.children) <= batchSize || !s.delegate(&helpers, func(b *buffers) { s.scanBatch(at, batch, &changed, b) }) {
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
	s.fail(api.Errorf(api.CodeTooLarge, "%s holds more than %s, which is too much for a checkpoint.", s.folder, limit).
		Then("Share a smaller folder, or hide the bulk of it with --hide."))
}
