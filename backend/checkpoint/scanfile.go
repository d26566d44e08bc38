package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
)

const (
	// MaxFileSize is the size above which a file is left out.
	MaxFileSize = 100 << 20
	// A repository is useless without its largest pack.
	maxGitFileSize = 4 << 30
	// A file that is written to while it is read is read again, this often in all.
	readAttempts = 3
)

func (at *level) sizeLimit() int64 {
	if at.inGit {
		return maxGitFileSize
	}
	return MaxFileSize
}

// weight is what a file counts toward the limit of its folder.
func (at *level) weight(file status) int64 {
	if file.stamp.size > at.sizeLimit() {
		return 0
	}
	return file.stamp.size
}

func (s *scanner) read(at *level, n *node, before status, b *buffers) error {
	if before.stamp.size > at.sizeLimit() {
		// The hash only tells that it has changed.
		n.reset(Entry{Kind: Large, Size: before.stamp.size, Hash: sha256.Sum256(fmt.Append(nil, before.stamp.modified))})
		return nil
	}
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
