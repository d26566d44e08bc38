package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/snappy"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

// Between stores an object travels whole, as it is stored, after four bytes of length. Its name does not: the receiver works that out.
const (
	lengthSize = 4
	// The largest is the tree of a folder with a million files.
	maxObject = 128 << 20
	// BatchSize is about what is held in memory at once, and what a kill can cost a transfer.
	BatchSize = 16 << 20
	// MaxExchange is the most that the objects of one tree can hold.
	MaxExchange = maxTotalSize + MaxOutline
	// What an object takes in memory beyond its bytes.
	objectOverhead = 128
)

func errMalformed(what string) error {
	return api.Errorf(api.CodeInvalid, "The other machine sent %s, which Paddock never does, so it was refused.", what).
		Then("Check that both run the same version of Paddock, and that nobody else controls that one.")
}

// Batch is objects that have arrived.
type Batch struct {
	Hashes []Hash
	// Size is what they hold.
	Size   int64
	stored [][]byte
}

// ReadBatch reads objects until it has about BatchSize, and fails once they hold more than room.
// It returns the whole ones also when it fails. The error is io.EOF at the end of the last.
func ReadBatch(from io.Reader, room int64) (batch Batch, err error) {
	var length [lengthSize]byte
	var scratch []byte
	for batch.Size+int64(len(batch.Hashes))*objectOverhead < BatchSize {
		if _, err := io.ReadFull(from, length[:]); err != nil {
			return batch, err
		}
		size := int64(binary.BigEndian.Uint32(length[:]))
		if size == 0 || size-1 > min(maxObject, room-batch.Size) {
			return batch, errMalformed("more than was asked for")
		}
		stored := make([]byte, size)
		if _, err := io.ReadFull(from, stored); errors.Is(err, io.EOF) {
			return batch, io.ErrUnexpectedEOF
		} else if err != nil {
			return batch, err
		}
		data, sound := expand(stored, &scratch, min(maxObject, room-batch.Size))
		if !sound {
			return batch, errMalformed("damaged content, or more than was asked for")
		}
		batch.Hashes, batch.stored = append(batch.Hashes, sha256.Sum256(data)), append(batch.stored, stored)
		batch.Size += int64(len(data))
	}
	return batch, nil
}

// expand returns what a stored object holds, which lasts until scratch is used again.
func expand(stored []byte, scratch *[]byte, room int64) (data []byte, sound bool) {
	if stored[0] != compressed {
		return stored[1:], stored[0] == plain
	}
	size, err := snappy.DecodedLen(stored[1:])
	if err != nil || int64(size) > room || size < len(stored) {
		return nil, false
	}
	*scratch = slices.Grow((*scratch)[:0], size)
	data, err = snappy.Decode((*scratch)[:size], stored[1:])
	return data, err == nil
}

// Import stores a batch, durably.
func (f *Folder) Import(batch Batch) error {
	writer := &packer{packs: f.packs}
	err := checkRoom(f.dir)
	for i, hash := range batch.Hashes {
		if err == nil && !writer.has(hash) {
			err = writer.add(hash, batch.stored[i])
		}
	}
	return f.explain(writer.finish(err))
}

// Export appends objects for ReadBatch until it has about limit bytes, and returns those that are left.
// It passes over what the store lacks.
func (f *Folder) Export(data []byte, hashes []Hash, limit int) (_ []byte, rest []Hash, err error) {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	for ; len(hashes) > 0 && len(data) < limit; hashes = hashes[1:] {
		if f.packs.holds(hashes[0]) {
			stored, err := f.whole(hashes[0], b)
			if err != nil {
				return nil, nil, err
			}
			data = append(binary.BigEndian.AppendUint32(data, uint32(len(stored))), stored...)
		}
	}
	return data, hashes, nil
}

// whole returns an object in a stored form that needs no other.
func (f *Folder) whole(hash Hash, b *buffers) ([]byte, error) {
	if at := f.packs.index[hash]; !at.joined {
		stored, err := f.packs.read(at)
		return stored, f.explain(err)
	}
	data, err := f.object(hash)
	return b.encode(data), err
}

// Weigh is about how many bytes Export makes of those objects.
func (f *Folder) Weigh(hashes []Hash) (total int64) {
	for _, hash := range hashes {
		if at, held := f.packs.index[hash]; at.joined {
			total += lengthSize + 1 + f.packs.joinedSize(at)
		} else if held {
			total += lengthSize + int64(at.length)
		}
	}
	return total
}

// joinedSize is about what a joined object would take if it were whole.
func (p *packs) joinedSize(at place) (size int64) {
	parts, _ := p.parts(at) // Export passes over it
	for _, one := range parts {
		size += min(int64(one.length), int64(p.index[one.hash].length))
	}
	return size
}

// Take copies those of the objects that another folder's store has, and returns how many were new.
func (f *Folder) Take(from *Folder, hashes []Hash) (int, error) {
	writer := &packer{packs: f.packs}
	var scratch []byte
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	for _, hash := range hashes {
		if writer.has(hash) || !from.packs.holds(hash) {
			continue
		}
		stored, err := from.whole(hash, b)
		if err == nil {
			if data, _ := expand(stored, &scratch, maxObject); sha256.Sum256(data) != hash {
				_, err = from.object(hash) // which notes the damage, so that the next scan repairs it
			}
		}
		if err == nil {
			err = writer.add(hash, stored)
		}
		if err != nil {
			return 0, f.explain(writer.finish(err))
		}
	}
	taken := len(writer.added)
	return taken, f.explain(writer.finish(nil))
}

// TakeAll takes every object of another folder's store, with no second copy on disk where that can be.
func (f *Folder) TakeAll(from *Folder) error {
	defer f.packs.noteChange()
	for _, pack := range slices.Sorted(maps.Keys(from.packs.sizes)) {
		if err := f.linkPack(from, pack); err != nil {
			return f.explain(err)
		}
	}
	atomicfile.SyncFolder(f.packs.dir)
	_, err := f.Take(from, slices.Collect(maps.Keys(from.packs.index)))
	return err
}

// JoinHashes writes hashes end to end.
func JoinHashes(hashes []Hash) []byte {
	data := make([]byte, 0, len(hashes)*sha256.Size)
	for _, hash := range hashes {
		data = append(data, hash[:]...)
	}
	return data
}

// SplitHashes reads what JoinHashes wrote on another machine.
func SplitHashes(data []byte) ([]Hash, error) {
	if len(data)%sha256.Size != 0 {
		return nil, errMalformed("a broken list")
	}
	hashes := make([]Hash, 0, len(data)/sha256.Size)
	for hash := range slices.Chunk(data, sha256.Size) {
		hashes = append(hashes, Hash(hash))
	}
	return hashes, nil
}

// ParseHash reads a hash that another machine has named.
func ParseHash(text string) (hash Hash, err error) {
	if hash.UnmarshalText([]byte(text)) != nil {
		return Hash{}, errMalformed("a broken hash")
	}
	return hash, nil
}
