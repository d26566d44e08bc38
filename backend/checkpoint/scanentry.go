package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
	"syscall"
)

// A file that is written to while it is read is read again, this often in all.
const readAttempts = 3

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
			now.kind = s.classify(at, n.name, now)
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
			size += now.stamp.size
			if known := n.Kind == now.kind && n.Mode == now.mode && n.stamp == now.stamp; !known && s.packer != nil {
				s.leaveOut(n, s.read(at, n, now, b))
			}
		case now.kind == Large:
			// The hash only tells that it has changed.
			n.reset(Entry{Kind: Large, Size: now.stamp.size, Hash: sha256.Sum256(fmt.Append(nil, now.stamp.modified))})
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

func (at *level) sizeLimit() int64 {
	if at.inGit {
		return maxGitFileSize
	}
	return MaxFileSize
}

func (s *scanner) classify(at *level, name string, now status) Kind {
	switch {
	case s.filter.hides(at.prefix + name):
		return Hidden
	case now.kind == File && now.stamp.size > at.sizeLimit():
		return Large
	case now.kind == Dir && at.depth >= maxDepth:
		return Unreadable
	case now.kind == Dir && !at.inGit && generated[name] && s.gitIgnores(at, name):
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
		err = s.scanDir(&level{dir: inner, parent: at, prefix: at.prefix + n.name + "/", depth: at.depth + 1, inGit: at.inGit || n.name == gitName}, n, b)
		inner.close()
	}
	s.leaveOut(n, err)
}

func (s *scanner) read(at *level, n *node, before status, b *buffers) error {
	for attempt := 1; ; attempt++ {
		entry, after, err := s.store(at, n.name, before, b)
		if err != nil {
			return err
		}
		s.cost.Add(costOfAFile + entry.Size)
		n.reset(entry)
		if after == before && before.stamp.settled(s.started) {
			n.stamp = before.stamp
		}
		if after == before || attempt == readAttempts {
			return nil
		}
		if before = after; before.kind != File && before.kind != Link {
			return errUnreadable
		}
	}
}

// store puts a file or a link into the pack, and returns its status afterwards.
func (s *scanner) store(at *level, name string, before status, b *buffers) (entry Entry, after status, err error) {
	entry = Entry{Kind: before.kind, Mode: before.mode}
	if before.kind == Link {
		target, err := at.readLink(name, b.read)
		if err != nil {
			return entry, after, err
		}
		entry.Size = int64(len(target))
		if entry.Hash, err = s.packer.put(target, b); err != nil {
			s.fail(err)
		}
		after, err = at.stat(name)
		return entry, after, err
	}
	file, err := at.open(name)
	if err != nil {
		return entry, after, err
	}
	defer file.close()
	// A file that grows meanwhile is cut at the size it had, so the read ends.
	entry.Hash, entry.Size, err = s.packer.putFile(io.LimitReader(file, min(before.stamp.size, at.sizeLimit())), b)
	if err != nil {
		if !errors.Is(err, errUnreadable) {
			s.fail(err)
		}
		return entry, after, err
	}
	after, err = file.stat()
	return entry, after, err
}
