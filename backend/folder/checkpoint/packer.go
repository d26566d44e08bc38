package checkpoint

import (
	"bufio"
	"io"
	"maps"
	"os"
	"sync"

	"paddock/backend/internal/atomicfile"
)

const roomCheckEvery = 64 << 20

// packer adds one segment to the packs, from many goroutines. Its objects count only after finish.
type packer struct {
	packs *packs

	mu          sync.Mutex // guards the rest
	file        *os.File   // opened for the first object
	out         *bufio.Writer
	pack        uint32
	start, size int64 // of the segment; of the pack
	added       map[Hash]place
}

func (w *packer) has(hash Hash) bool {
	_, added := w.find(hash)
	return added || w.packs.holds(hash)
}

// hasWhole reports whether an object can be a part of others.
func (w *packer) hasWhole(hash Hash) bool {
	at, added := w.find(hash)
	return added && !at.joined || w.packs.holdsWhole(hash)
}

func (w *packer) find(hash Hash) (place, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at, added := w.added[hash]
	return at, added
}

// begin goes on in the newest pack, so that a small checkpoint makes no file, and leaves none to be merged.
func (w *packer) begin() (err error) {
	p, flags := w.packs, os.O_WRONLY
	if w.pack, w.start = p.last, p.sizes[p.last]; p.open != p.last || w.start == 0 || w.start >= packSize {
		w.pack, w.start, flags = p.last+1, 0, os.O_WRONLY|os.O_CREATE|os.O_TRUNC
	}
	if w.file, err = os.OpenFile(p.path(w.pack), flags, 0o600); err != nil {
		return err
	}
	w.out, w.size, w.added = bufio.NewWriterSize(io.NewOffsetWriter(w.file, w.start), 64<<10), w.start, map[Hash]place{}
	if w.start == 0 {
		w.write([]byte(packMagic))
		w.start = w.size
	}
	w.write(zeros[:segmentHeader])
	return nil
}

// write leaves a failure for the next write or flush to report, as a bufio.Writer does.
func (w *packer) write(data []byte) {
	_, _ = w.out.Write(data)
	w.size += int64(len(data))
}

// admit reports whether an object of that size is to be written. The caller holds w.mu.
func (w *packer) admit(hash Hash, size int, isJoined bool) (bool, error) {
	// A whole one takes the place of a joined one, since others are about to be joined of it.
	if at, added := w.added[hash]; added && (isJoined || !at.joined) {
		return false, nil
	}
	if w.file == nil {
		if err := w.begin(); err != nil {
			return false, err
		}
	}
	if (w.size+int64(size))/roomCheckEvery != w.size/roomCheckEvery {
		if err := checkRoom(w.packs.dir); err != nil {
			return false, err
		}
	}
	_, err := w.out.Write(nil)
	return err == nil, err
}

func (w *packer) add(hash Hash, stored []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if wanted, err := w.admit(hash, len(stored), stored[0] == joined); !wanted {
		return err
	}
	w.added[hash] = place{w.size, uint32(len(stored)), w.pack, stored[0] == joined}
	w.write(stored)
	return nil
}

// addCloned stores data that lies at that offset of a snapshot, and shares the whole blocks of it.
func (w *packer) addCloned(hash Hash, data []byte, snapshot source, offset int64) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if wanted, err := w.admit(hash, blockSize+len(data), false); !wanted {
		return err
	}
	w.write(zeros[:(offset-w.size-1)&(blockSize-1)]) // so that its blocks fall on those of the pack
	w.added[hash] = place{w.size, uint32(1 + len(data)), w.pack, false}
	head := min(-offset&(blockSize-1), int64(len(data)))
	w.write([]byte{plain})
	w.write(data[:head])
	data = data[head:]
	size := int64(len(data)) &^ (blockSize - 1)
	if size > 0 && w.out.Flush() == nil && cloneRange(w.file, w.size, snapshot, offset+head, size) == nil {
		w.size, data = w.size+size, data[size:]
		w.out.Reset(io.NewOffsetWriter(w.file, w.size))
	}
	w.write(data)
	return nil
}

// finish makes the segment durable, or drops it if failure is set or it cannot be written.
func (w *packer) finish(failure error) error {
	if w.file == nil {
		return failure
	}
	p := w.packs
	defer p.noteChange()
	if failure == nil {
		failure = w.commit()
	}
	if err := w.file.Close(); failure == nil {
		failure = err
	}
	if failure != nil {
		if p.cut(w.pack, p.sizes[w.pack]) != nil {
			p.open = 0
		}
		return failure
	}
	if w.pack != p.last {
		atomicfile.SyncFolder(p.dir)
	}
	p.last, p.open, p.sizes[w.pack] = w.pack, w.pack, w.size
	if len(p.index) == 0 {
		p.index = w.added
	} else {
		maps.Copy(p.index, w.added)
	}
	return nil
}

// commit writes the header last. A small segment takes one sync, and is checked when it is next opened.
func (w *packer) commit() error {
	index := encodeIndex(w.added)
	header := encodeHeader(w.size-w.start-segmentHeader, index)
	w.write(index)
	err := w.out.Flush()
	if err == nil && w.size-w.start >= packSize {
		err = w.file.Sync()
	}
	if err == nil {
		_, err = w.file.WriteAt(header, w.start)
	}
	if err != nil {
		return err
	}
	return w.file.Sync()
}
