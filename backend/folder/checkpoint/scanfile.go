package checkpoint

import "errors"

const (
	// MaxData is the most that the files of one folder can hold, not counting their holes. No file has a limit of its own.
	MaxData = maxTotalSize
	// A file that is written to while it is read is read again, this often in all.
	readAttempts = 3
)

// weight is what a file counts toward the limit of its folder.
func (at *level) weight(file status) int64 { return file.stamp.size - file.holes }

func (s *scanner) read(at *level, n *node, before status, b *buffers) error {
	for attempt := 1; ; attempt++ {
		entry, after, err := s.store(at, n.name, before, b)
		if err != nil {
			return err
		}
		s.cost.Add(costOfAFile + at.weight(before))
		after.holes = before.holes // a file system may move blocks about at any time
		n.reset(entry)
		if after == before && before.stamp.isOldEnough(s.started) {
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

// store puts a file or a symlink into the pack, and returns its status afterwards.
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
	entry.Hash, entry.Size, err = s.packer.putFile(s.ctx, file, before.stamp.size, b)
	if err != nil {
		if !errors.Is(err, errUnreadable) {
			s.fail(err)
		}
		return entry, after, err
	}
	after, err = file.stat()
	return entry, after, err
}
