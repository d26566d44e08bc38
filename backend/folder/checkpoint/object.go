package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/klauspost/compress/snappy"
)

// The first byte of a stored object.
const (
	plain      = 0
	compressed = 1
	joined     = 2 // of parts of other objects, none of which is joined
)

// buffers are one goroutine's room to read and compress in.
type buffers struct{ read, stored []byte }

var bufferPool = sync.Pool{New: func() any { return &buffers{read: make([]byte, pieceSize)} }}

// encode returns data as it is stored, which lasts until the buffers are used again.
func (b *buffers) encode(data []byte) []byte {
	b.stored = slices.Grow(b.stored[:0], 1+snappy.MaxEncodedLen(len(data)))
	b.stored = b.stored[:cap(b.stored)]
	b.stored[0] = compressed
	size := len(snappy.Encode(b.stored[1:], data))
	if size >= len(data) {
		b.stored[0], size = plain, copy(b.stored[1:], data)
	}
	return b.stored[:1+size]
}

// put stores data unless it is there already. A nil packer only hashes it.
func (w *packer) put(data []byte, b *buffers) (Hash, error) {
	hash := sha256.Sum256(data)
	if w == nil || w.has(hash) {
		return hash, nil
	}
	return hash, w.add(hash, b.encode(data))
}

// part is a stretch of another object's data.
type part struct {
	hash           Hash
	offset, length uint64
}

func (p part) appendTo(data []byte) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(append(data, p.hash[:]...), p.offset), p.length)
}

// parts lists what a joined object is made of.
func (p *packs) parts(at place) (parts []part, err error) {
	stored, err := p.read(at)
	if err != nil {
		return nil, err
	}
	d, size := decoder{data: stored[1:]}, uint64(0)
	for len(d.data) > 0 {
		var next part
		copy(next.hash[:], d.bytes(sha256.Size))
		next.offset, next.length = d.number(), d.number()
		if size += next.length; d.broken || max(next.offset, next.length, size) > pieceSize {
			return nil, errDamaged
		}
		parts = append(parts, next)
	}
	return parts, nil
}

// holds reports whether an object is there with all its parts. One that nothing needs any more can outlast them.
func (p *packs) holds(hash Hash) bool {
	at, found := p.index[hash]
	if !at.joined {
		return found
	}
	parts, err := p.parts(at)
	return err == nil && !slices.ContainsFunc(parts, func(one part) bool { return !p.holdsWhole(one.hash) })
}

func (p *packs) holdsWhole(hash Hash) bool {
	at, found := p.index[hash]
	return found && !at.joined
}

// damagedError names the object that is not what its hash says.
type damagedError struct{ hash Hash }

func (damagedError) Error() string { return errDamaged.Error() }
func (damagedError) Unwrap() error { return errDamaged }

// load returns an object's data, checked against its hash. Several goroutines may call it at once.
func (p *packs) load(hash Hash) (data []byte, err error) {
	at, found := p.index[hash]
	switch {
	case !found:
		return nil, errDamaged
	case at.joined:
		// Its own hash vouches for its parts. Theirs are only needed to tell which one is damaged.
		data, err = p.join(at, func(part Hash) ([]byte, error) { return p.unpack(p.index[part]) })
		if err == nil && sha256.Sum256(data) == hash {
			return data, nil
		}
		data, err = p.join(at, p.load)
	default:
		data, err = p.unpack(at)
	}
	if errors.Is(err, errDamaged) && !errors.As(err, new(damagedError)) || err == nil && sha256.Sum256(data) != hash {
		return nil, damagedError{hash}
	}
	return data, err
}

func (p *packs) unpack(at place) ([]byte, error) {
	stored, err := p.read(at)
	if err != nil {
		return nil, err
	}
	data := stored[1:]
	// One flipped bit in the length could ask for gigabytes.
	if size, _ := snappy.DecodedLen(data); stored[0] == compressed && size <= maxObject {
		data, _ = snappy.Decode(nil, data) // the hash tells
	}
	return data, nil
}

func (p *packs) join(at place, load loader) ([]byte, error) {
	parts, err := p.parts(at)
	data := make([]byte, 0, pieceSize)
	for _, one := range parts {
		if !p.holdsWhole(one.hash) {
			return nil, errDamaged
		}
		whole, err := load(one.hash)
		if err != nil {
			return nil, err
		}
		if one.offset+one.length > uint64(len(whole)) {
			return nil, errDamaged
		}
		data = append(data, whole[one.offset:one.offset+one.length]...)
	}
	return data, err
}

// object returns stored data, checked against its hash.
func (f *Folder) object(hash Hash) ([]byte, error) {
	data, err := f.packs.load(hash)
	if damage, found := errors.AsType[damagedError](err); found {
		// The next scan reads every file again, and so stores this one anew if it is still there.
		delete(f.packs.index, damage.hash)
		f.packs.damaged, f.cache = true, nil
		return nil, errDamaged
	}
	return data, f.explain(err)
}
