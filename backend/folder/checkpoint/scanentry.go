package checkpoint

import (
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

func (s *scanner) scanBatch(at *level, batch []node, changed *atomic.Bool, b *buffers) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	for i := range batch {
		n := &batch[i]
		if !at.only.has(n.name) && n.Kind != None {
			continue
		}
		if s.ctx.Err() != nil {
			return
		}
		before := n.Entry
		now, err := at.stat(n.name)
		if err == nil {
			now.kind = s.classify(at, n, now)
		}
		done := func() {
			if s.note(at, n); n.Entry != before || n.Kind == None {
				changed.Store(true)
			}
		}
		switch {
		case err != nil:
			s.leaveOut(n, err)
		case now.kind == Dir:
			descend := func(b *buffers) {
				s.scanChild(at, n, now.mode, b)
				done()
			}
			if !s.delegate(&helpers, descend) {
				descend(b)
			}
			continue
		case now.kind == File || now.kind == Link:
			s.scanFile(at, n, now, b)
		default:
			n.reset(Entry{Kind: now.kind})
		}
		done()
	}
}

func (s *scanner) note(at *level, n *node) {
	switch n.Kind {
	case Unreadable:
		s.found.add(&s.found.unreadable, at.prefix+n.name)
	case Ignored:
		s.found.add(&s.found.ignored, at.prefix+n.name)
	}
}

func (s *scanner) scanFile(at *level, n *node, now status, b *buffers) {
	known, silent, weight := n.Kind == now.kind && n.Mode == now.mode && n.stamp == now.stamp, now.changesSilently(), at.weight(now)
	if silent {
		s.found.add(&s.found.silent, at.prefix+n.name)
	}
	if (!known || at.only == nil) && s.size.Add(weight) > maxTotalSize {
		s.tooLarge("20 GB")
		return
	}
	if known || s.packer == nil {
		return
	}
	large := weight > largeFile
	if large && s.effort == Background && (s.started.Before(s.largeAfter) || time.Since(time.Unix(0, now.stamp.changed)).Abs() < quietTime) {
		s.found.add(&s.found.deferred, at.prefix+n.name)
		return
	}
	before := n.Entry
	s.leaveOut(n, s.read(at, n, now, b))
	if linked := silent && now.linked && n.Entry != before; large || linked {
		s.found.mu.Lock()
		defer s.found.mu.Unlock()
		s.found.readLarge, s.found.readLinked = s.found.readLarge || large, s.found.readLinked || linked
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
		relative := at.prefix + n.name
		if s.feed.skips(relative) {
			s.found.add(&s.found.silent, relative)
		}
		below := &level{dir: inner, prefix: relative + "/", depth: at.depth + 1, inGit: at.inGit || n.name == gitName, only: at.only[n.name]}
		err = s.scanDir(below, n, b)
		inner.close()
	}
	s.leaveOut(n, err)
}
