//go:build unix

package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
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
	if err := os.Mkdir(f.Path, 0o755); err != nil {
		return err
	}
	top, err := openTop(f.Path)
	if err != nil {
		return err
	}
	p := &planter{packs: f.packs, syncer: newSyncer(), helpers: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8))}
	p.ctx, p.fail = context.WithCancelCause(ctx)
	defer p.fail(nil)
	p.fill(top, root.children)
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
func (p *planter) fill(at dir, children []node) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	for i := 0; i < len(children) && p.ctx.Err() == nil; i++ {
		switch n := &children[i]; n.Kind {
		case File:
			p.note(n, p.file(at, n))
		case Link:
			p.note(n, p.link(at, n))
		default:
			select {
			case p.helpers <- struct{}{}:
				helpers.Go(func() {
					p.note(n, p.dir(at, n))
					<-p.helpers
				})
			default:
				p.note(n, p.dir(at, n))
			}
		}
	}
}

func (p *planter) note(n *node, err error) {
	if err != nil {
		p.fail(fmt.Errorf("%.80q: %w", n.name, err))
	}
}

func (p *planter) dir(at dir, n *node) error {
	if err := retry(func() error { return unix.Mkdirat(at.fd, n.name, ownerAll) }); err != nil {
		return err
	}
	inner, err := at.enter(n.name)
	if err != nil {
		return err
	}
	p.fill(inner, n.children)
	defer p.syncer.add(os.NewFile(uintptr(inner.fd), n.name))
	return retry(func() error { return unix.Fchmod(inner.fd, uint32(n.Mode)) })
}

func (p *planter) link(at dir, n *node) error {
	return n.extent().pieces(p.packs.load, func(target []byte, _ int64) error {
		return retry(func() error { return unix.Symlinkat(string(target), at.fd, n.name) })
	})
}

func (p *planter) file(at dir, n *node) error {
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
	if err := writeSparse(file, n.Entry, p.packs.load); errors.Is(err, errDamaged) {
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
