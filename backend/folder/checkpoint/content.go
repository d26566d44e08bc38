package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"io"
	"sync"
)

// A file above pieceSize is named by the list of its pieces' hashes, and one of more than listLength
// pieces by a list of such lists. So a name depends on the content alone, and not on how that is stored.
const (
	pieceSize  = 1 << 20
	listLength = 4096
)

var zeros [pieceSize]byte

func isZero(data []byte) bool { return bytes.Equal(data, zeros[:len(data)]) }

// spanOf is how much each hash but the last stands for, in the list of content of that size.
func spanOf(size int64) int64 {
	span := int64(pieceSize)
	for span <= (size-1)/listLength {
		span *= listLength
	}
	return span
}

// holes are the hashes of nothing but zeros, for each span.
var holes = sync.OnceValue(func() map[int64]Hash {
	hash := sha256.Sum256(zeros[:])
	bySize := map[int64]Hash{}
	for span := int64(pieceSize); span > 0; span *= listLength {
		bySize[span], hash = hash, sha256.Sum256(bytes.Repeat(hash[:], listLength))
	}
	return bySize
})

// extent is a stretch of a file, with the object that holds or lists it.
type extent struct {
	hash         Hash
	offset, size int64
}

func (e Entry) extent() extent { return extent{hash: e.Hash, size: e.Size} }

func (e extent) isList() bool { return e.size > pieceSize }

func (e extent) isHole() bool {
	if e.size < pieceSize {
		return false
	}
	hash, isSpan := holes()[e.size]
	return isSpan && hash == e.hash
}

// loader returns an object's data, checked against its hash.
type loader func(Hash) ([]byte, error)

// walk visits an extent, and then those that it lists if visit says so.
func (e extent) walk(load loader, visit func(extent) (enter bool, err error)) error {
	if enter, err := visit(e); err != nil || !enter || !e.isList() {
		return err
	}
	list, err := load(e.hash)
	if err != nil {
		return err
	}
	span := spanOf(e.size)
	count := (e.size-1)/span + 1
	if int64(len(list)) != count*sha256.Size {
		return errDamaged // a tree from another machine may lie about a size
	}
	for i := range count {
		inner := extent{Hash(list[i*sha256.Size:]), e.offset + i*span, min(span, e.size-i*span)}
		if err := inner.walk(load, visit); err != nil {
			return err
		}
	}
	return nil
}

// pieces hands on the data of an extent, in order, but for the holes.
func (e extent) pieces(load loader, use func(data []byte, offset int64) error) error {
	return e.walk(load, func(at extent) (bool, error) {
		if at.isList() || at.isHole() {
			return !at.isHole(), nil
		}
		data, err := load(at.hash)
		if err != nil {
			return false, err
		}
		if int64(len(data)) != at.size {
			return false, errDamaged
		}
		return false, use(data, at.offset)
	})
}

// Read writes a file's content, or a symlink's target, to w. With io.Discard it checks that, and a hole costs no time.
func (f *Folder) Read(entry Entry, w io.Writer) error {
	var written int64
	write := func(data []byte, offset int64) error {
		for w != io.Discard && written < offset {
			count, err := w.Write(zeros[:min(offset-written, pieceSize)])
			if written += int64(count); err != nil {
				return err
			}
		}
		written = offset + int64(len(data))
		_, err := w.Write(data)
		return err
	}
	if err := entry.extent().pieces(f.object, write); err != nil {
		return err
	}
	return write(nil, entry.Size)
}
