//go:build unix

package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/atomicfile"
)

// Plant makes the folder, which must not exist, of a tree that Outline has checked. It is several times as fast as Restore,
// and spares the next Scan its reading, since nobody else may be in the folder meanwhile. If it fails, a part is left.
// Else all of it is durable.
func (f *Folder) Plant(ctx context.Context, tree Hash) error {
	root := node{named: named{Entry: Entry{Kind: Dir, Hash: tree}}}
	if err := f.loadSubtree(&root); err != nil {
		return err
	}
	return f.plant(ctx, root, f.packs, origin{})
}

// PlantFrom is Plant for a tree in another folder's store, whose objects this one's gets meanwhile.
func (f *Folder) PlantFrom(ctx context.Context, from *Folder, tree Hash) error {
	root, objects := node{named: named{Entry: Entry{Kind: Dir, Hash: tree}}}, map[Hash]place{}
	if err := from.loadSubtree(&root); err != nil {
		return err
	}
	if err := from.needs(&root, objects); err != nil {
		return err
	}
	var scanned origin
	if from.cache != nil {
		scanned = origin{from.Path, &from.cache.root}
	}
	borrowed := make(chan error)
	go func() { borrowed <- f.borrow(from, objects) }()
	err := f.plant(ctx, root, from.packs, scanned)
	if err = errors.Join(err, <-borrowed); err != nil {
		f.cache = nil
	}
	return err
}

// origin is a file or a folder on disk, as its last scan saw it. It is zero if there is none.
type origin struct {
	path string
	*node
}

func (o origin) child(name string) origin {
	if o.node == nil {
		return o
	}
	at, found := slices.BinarySearchFunc(o.children, name, func(n node, name string) int { return strings.Compare(n.name, name) })
	if !found {
		return origin{}
	}
	return origin{o.path + "/" + name, &o.children[at]}
}

// copyTo fills a new file from a large one that still has that content. The kernel does that several times as fast
// as the packs can be read, and at no cost where files can share blocks.
func (o origin) copyTo(file *os.File, wanted Entry) (copied bool, err error) {
	if o.node == nil || o.Entry != wanted || wanted.Size <= pieceSize {
		return false, nil
	}
	opened, err := dir{unix.AT_FDCWD}.open(o.path)
	if err != nil {
		return false, nil //nolint:nilerr // the packs have it
	}
	source := os.NewFile(opened.Fd(), o.path)
	defer source.Close()
	unchanged := func() bool {
		now, err := opened.stat()
		return err == nil && now.kind == File && now.stamp == o.stamp && now.holes == 0
	}
	if !unchanged() {
		return false, nil
	}
	if _, err := io.CopyN(file, source, wanted.Size); err == nil && unchanged() {
		return true, nil
	}
	return false, file.Truncate(0)
}

func (f *Folder) plant(ctx context.Context, root node, from *packs, scanned origin) error {
	if err := os.Mkdir(f.Path, 0o755); err != nil {
		return err
	}
	top, err := openTop(f.Path)
	if err != nil {
		return err
	}
	p := &planter{packs: from, syncer: newSyncer(), helpers: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8))}
	p.ctx, p.fail = context.WithCancelCause(ctx)
	defer p.fail(nil)
	p.fill(top, root.children, scanned)
	p.syncer.add(os.NewFile(uintptr(top.fd), f.Path))
	if err := p.syncer.wait(); err != nil {
		p.fail(err)
	}
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	atomicfile.SyncFolder(filepath.Dir(f.Path))
	f.cache = &cache{root: root, unsaved: root.Size * costOfAFile}
	f.cache.root.distrust(time.Now())
	return nil
}

// loadSubtree gives a folder's node all that is below it.
func (f *Folder) loadSubtree(n *node) error {
	entries, err := f.tree(n.Hash)
	n.children, n.Size = make([]node, len(entries)), 0
	for i, entry := range entries {
		child := &n.children[i]
		switch child.named = entry; {
		case entry.Omitted() || entry.Kind == File && entry.Mode > 0o777:
			return errMalformed(fmt.Sprintf("a file that cannot be copied (%.80q)", entry.name))
		case entry.Kind == Dir:
			if err := f.loadSubtree(child); err != nil {
				return err
			}
		}
		n.Size += child.files()
	}
	return err
}

// distrust forgets the stamps that a write from that moment on might leave as they are.
func (n *node) distrust(from time.Time) {
	if !n.stamp.isOldEnough(from) {
		n.stamp = stamp{}
	}
	for i := range n.children {
		n.children[i].distrust(from)
	}
}

type planter struct {
	ctx     context.Context
	fail    context.CancelCauseFunc
	helpers chan struct{}
	packs   *packs
	syncer  *syncer
}

// fill only ever enters folders that it has just made, so no symlink leads it astray.
func (p *planter) fill(at dir, children []node, from origin) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	for i := 0; i < len(children) && p.ctx.Err() == nil; i++ {
		switch n := &children[i]; n.Kind {
		case File:
			p.note(n, p.file(at, n, from.child(n.name)))
		case Link:
			p.note(n, p.link(at, n))
		default:
			select {
			case p.helpers <- struct{}{}:
				helpers.Go(func() {
					p.note(n, p.dir(at, n, from.child(n.name)))
					<-p.helpers
				})
			default:
				p.note(n, p.dir(at, n, from.child(n.name)))
			}
		}
	}
}

func (p *planter) note(n *node, err error) {
	if err != nil {
		p.fail(fmt.Errorf("%.80q: %w", n.name, err))
	}
}

func (p *planter) dir(at dir, n *node, from origin) error {
	if err := retry(func() error { return unix.Mkdirat(at.fd, n.name, ownerAll) }); err != nil {
		return err
	}
	inner, err := at.enter(n.name)
	if err != nil {
		return err
	}
	p.fill(inner, n.children, from)
	defer p.syncer.add(os.NewFile(uintptr(inner.fd), n.name))
	return retry(func() error { return unix.Fchmod(inner.fd, uint32(n.Mode)) })
}

func (p *planter) link(at dir, n *node) error {
	return n.extent().pieces(p.packs.load, func(target []byte, _ int64) error {
		return retry(func() error { return unix.Symlinkat(string(target), at.fd, n.name) })
	})
}

func (p *planter) file(at dir, n *node, from origin) error {
	var made openFile
	err := retry(func() (err error) {
		made.fd, err = unix.Openat(at.fd, n.name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, uint32(n.Mode))
		return err
	})
	if err != nil {
		return err
	}
	file := os.NewFile(made.Fd(), n.name)
	defer p.syncer.add(file)
	copied, err := from.copyTo(file, n.Entry)
	if err == nil && !copied {
		err = writeSparse(file, n.Entry, p.packs.load)
	}
	if errors.Is(err, errDamaged) {
		return errMalformed("a file that is not of its size")
	} else if err != nil {
		return err
	}
	now, err := made.stat()
	if err == nil && now.mode != n.Mode { // for the umask
		if err = file.Chmod(fileMode(n.Mode)); err == nil {
			now, err = made.stat()
		}
	}
	n.stamp = now.stamp
	return err
}
