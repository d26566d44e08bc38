package checkpoint

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"sync"
)

const roomCheckEvery = 64 << 20

// packer writes one new pack, from many goroutines. Its objects count only after commit.
type packer struct {
	packs *packs

	mu    sync.Mutex // guards the rest
	file  *os.File   // made for the first object
	out   *bufio.Writer
	size  int64
	added map[Hash]place
}

func (w *packer) has(hash Hash) bool {
	if _, stored := w.packs.index[hash]; stored {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, added := w.added[hash]
	return added
}

func (w *packer) add(hash Hash, stored []byte) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, added := w.added[hash]; added {
		return nil
	}
	pack := w.packs.last + 1
	if w.file == nil {
		if w.file, err = os.OpenFile(w.packs.path(pack)+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
			return err
		}
		w.out, w.size, w.added = bufio.NewWriterSize(w.file, 256<<10), int64(len(packMagic)), map[Hash]place{}
		_, _ = w.out.WriteString(packMagic) // a bufio.Writer reports it at the next write
	}
	end := w.size + int64(len(stored))
	if end/roomCheckEvery != w.size/roomCheckEvery {
		if err := checkRoom(w.packs.dir); err != nil {
			return err
		}
	}
	w.added[hash] = place{w.size, uint32(len(stored)), pack}
	w.size = end
	_, err = w.out.Write(stored)
	return err
}

// finish makes the pack durable, or deletes it if failure is set or it cannot be written.
func (w *packer) finish(failure error) error {
	if w.file == nil {
		return failure
	}
	defer w.packs.noteChange()
	if failure == nil {
		failure = w.writeIndex()
	}
	if failure != nil {
		discard(w.file)
		return failure
	}
	p := w.packs
	if err := publish(w.file, p.path(p.last+1)); err != nil {
		return err
	}
	p.last++
	p.sizes[p.last] = w.size + int64(len(w.added))*indexRecord + packFooter
	if len(p.index) == 0 {
		p.index = w.added
	} else {
		maps.Copy(p.index, w.added)
	}
	return nil
}

func (w *packer) writeIndex() error {
	var checksum uint32
	record := make([]byte, 0, indexRecord)
	for hash, at := range w.added {
		record = binary.BigEndian.AppendUint64(append(record[:0], hash[:]...), uint64(at.offset))
		record = binary.BigEndian.AppendUint32(record, at.length)
		checksum = crc32.Update(checksum, crc32.IEEETable, record)
		_, _ = w.out.Write(record) // Flush reports it
	}
	_, _ = w.out.Write(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(w.added))), checksum))
	return w.out.Flush()
}
