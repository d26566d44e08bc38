package checkpoint

import (
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"syscall"
)

func (s *scanner) scanBatch(at *level, batch []node, changed *atomic.Bool, b *buffers) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	var size int64
	for i := range batch {
		if s.ctx.Err() != nil {
			return
		}
		n := &batch[i]
		before := n.Entry
		now, err := at.stat(n.name)
		if err == nil {
			now.kind = s.classify(at, n, now)
		}
		switch {
		case err != nil:
			s.leaveOut(n, err)
		case now.kind == Dir:
			descend := func(b *buffers) {
				if s.scanChild(at, n, now.mode, b); n.Entry != before {
					changed.Store(true)
				}
			}
			if !s.delegate(&helpers, descend) {
				descend(b)
			}
			continue
		case now.kind == File || now.kind == Link:
			size += at.weight(now)
			if known := n.Kind == now.kind && n.Mode == now.mode && n.stamp == now.stamp; !known && s.packer != nil {
				s.leaveOut(n, s.read(at, n, now, b))
			}
		default:
			n.reset(Entry{Kind: now.kind})
		}
		if n.Entry != before || n.Kind == None {
			changed.Store(true)
		}
	}
	if s.size.Add(size) > maxTotalSize {
		s.tooLarge("20 GB")
	}
}

func (n *node) reset(entry Entry) { *n = node{named: named{n.name, entry}} }

func (s *scanner) classify(at *level, n *node, now status) Kind {
	switch {
	case s.filter.hides(at.prefix + n.name):
		return Hidden
	case now.kind == Dir && at.depth >= maxDepth:
		return Unreadable
	case now.kind == Dir && !at.inGit && s.needsNoCopy(at, n):
		return Ignored
	}
	return now.kind
}

// leaveOut notes that a path could not be read. A shortage of the computer's ends the scan instead.
func (s *scanner) leaveOut(n *node, err error) {
	switch {
	case err == nil:
	case errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM):
		s.fail(err)
	case errors.Is(err, fs.ErrNotExist):
		n.reset(Entry{})
	default:
		n.reset(Entry{Kind: Unreadable})
	}
}

func (s *scanner) scanChild(at *level, n *node, mode uint16, b *buffers) {
	inner, err := at.enter(n.name)
	if err == nil {
		n.Mode, n.stamp = mode, stamp{}
		err = s.scanDir(&level{dir: inner, prefix: at.prefix + n.name + "/", depth: at.depth + 1, inGit: at.inGit || n.name == gitName}, n, b)
		inner.close()
	}
	s.leaveOut(n, err)
}
