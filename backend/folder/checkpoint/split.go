package checkpoint

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"

	"github.com/restic/chunker"
)

// New pieces are stored as parts of chunks, whose ends depend on the content. So what has only moved is not stored again.
// Other values would cost space, and break nothing.
const (
	chunkPolynomial = chunker.Pol(0x3DA3358B4DC173)
	minChunk        = 48 << 10
	maxChunk        = 512 << 10
	chunkBits       = 16 // about 64 KiB beyond the least
)

// errUnreadable marks a failure to read the person's file, as against one to store it.
var errUnreadable = errors.New("cannot be read")

// source is an open file to store.
type source interface {
	io.ReaderAt
	Fd() uintptr
}

// putFile stores a file up to that size, or to its end if it has shrunk. A nil packer only hashes it.
func (w *packer) putFile(ctx context.Context, file source, size int64, b *buffers) (Hash, int64, error) {
	if size <= pieceSize {
		data, err := readAt(file, b.read[:size], 0)
		if err != nil {
			return Hash{}, 0, err
		}
		hash, err := w.put(data, b)
		return hash, int64(len(data)), err
	}
	s := &splitter{ctx: ctx, packer: w, buffers: b, file: file, size: size, empty: map[int64]Hash{}}
	if snapshot := w.snapshot(file); snapshot != nil {
		defer snapshot.Close()
		s.file, s.cloning = snapshot, true
	}
	for s.offset < s.size {
		if err := s.storeRun(); err != nil {
			return Hash{}, 0, err
		}
	}
	hash, err := s.name(0, s.size)
	return hash, s.size, err
}

func readAt(file source, buffer []byte, offset int64) ([]byte, error) {
	count, err := file.ReadAt(buffer, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(errUnreadable, err)
	}
	return buffer[:count], nil
}

// splitter stores one file of several pieces.
type splitter struct {
	ctx     context.Context
	packer  *packer
	buffers *buffers
	file    source
	cloning bool // file is a snapshot, whose blocks the pack can share

	offset, size int64
	pieces       []extent       // that were read, and are not all zeros
	empty        map[int64]Hash // the names of zeros, by size

	chunker *chunker.Chunker
	chunk   []byte
	run     []extent // new pieces in a row, which are chunked as one
	unread  []byte   // of the last of them
	ended   bool
}

// next reads a piece, and returns its data if the store lacks it.
func (s *splitter) next() ([]byte, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if start := nextData(s.file, s.offset); start >= s.size {
		s.offset = s.size
		return nil, nil
	} else if start-s.offset >= pieceSize {
		s.offset = start - start%pieceSize
		return nil, nil
	}
	wanted := min(pieceSize, s.size-s.offset)
	data, err := readAt(s.file, s.buffers.read[:wanted], s.offset)
	if err != nil {
		return nil, err
	}
	piece := extent{offset: s.offset, size: int64(len(data))}
	if s.offset += piece.size; piece.size < wanted {
		s.size = s.offset
	}
	if isZero(data) {
		return nil, nil
	}
	piece.hash = sha256.Sum256(data)
	if s.pieces = append(s.pieces, piece); s.packer == nil || s.packer.has(piece.hash) {
		return nil, nil
	}
	s.run = append(s.run, piece)
	return data, nil
}

// Read gives the chunker the run, which ends before the first piece that need not be stored.
func (s *splitter) Read(into []byte) (count int, err error) {
	if len(s.unread) == 0 && !s.ended {
		if s.unread, err = s.next(); err != nil {
			return 0, err
		}
	}
	if s.ended = len(s.unread) == 0; s.ended {
		return 0, io.EOF
	}
	count = copy(into, s.unread)
	s.unread = s.unread[count:]
	return count, nil
}

func (s *splitter) storeRun() (err error) {
	s.run, s.ended = nil, false
	if s.unread, err = s.next(); len(s.unread) == 0 {
		return err
	}
	if s.chunker == nil {
		s.chunker = chunker.New(s, chunkPolynomial)
	}
	s.chunker.ResetWithBoundaries(s, chunkPolynomial, minChunk, maxChunk)
	s.chunker.SetAverageBits(chunkBits)
	parts := []byte{joined}
	for offset := s.run[0].offset; ; offset += int64(len(s.chunk)) {
		chunk, err := s.chunker.Next(s.chunk)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		s.chunk = chunk.Data
		stored := extent{sha256.Sum256(s.chunk), offset, int64(len(s.chunk))}
		if err := s.putChunk(stored); err != nil {
			return err
		}
		if parts, err = s.joinPieces(parts, stored); err != nil {
			return err
		}
	}
}

func (s *splitter) putChunk(chunk extent) error {
	if s.packer.hasWhole(chunk.hash) {
		return nil
	}
	stored := s.buffers.encode(s.chunk)
	// Shared blocks cost nothing until the file changes, and then all that compression would have saved.
	if s.cloning && len(stored) > len(s.chunk)/2 {
		return s.packer.addCloned(chunk.hash, s.chunk, s.file, chunk.offset)
	}
	return s.packer.add(chunk.hash, stored)
}

// joinPieces adds a chunk to the parts of the run's first piece, stores each piece that it ends, and returns the parts of the next.
func (s *splitter) joinPieces(parts []byte, chunk extent) ([]byte, error) {
	for end := chunk.offset + chunk.size; len(s.run) > 0 && s.run[0].offset < end; s.run = s.run[1:] {
		piece := s.run[0]
		from, to := max(piece.offset, chunk.offset), min(piece.offset+piece.size, end)
		if parts = (part{chunk.hash, uint64(from - chunk.offset), uint64(to - from)}).appendTo(parts); to < piece.offset+piece.size {
			break
		}
		if !s.packer.has(piece.hash) { // it can be a chunk itself
			if err := s.packer.add(piece.hash, parts); err != nil {
				return nil, err
			}
		}
		parts = parts[:1]
	}
	return parts, nil
}

// name returns the hash of a stretch of the file, and stores the lists that it takes. It uses up the pieces in order.
func (s *splitter) name(offset, size int64) (hash Hash, err error) {
	isEmpty := len(s.pieces) == 0 || s.pieces[0].offset >= offset+size
	if hash, known := s.empty[size]; isEmpty && known {
		return hash, nil
	}
	var data []byte
	switch {
	case size > pieceSize:
		span := spanOf(size)
		for i := range (size-1)/span + 1 {
			if hash, err = s.name(offset+i*span, min(span, size-i*span)); err != nil {
				return hash, err
			}
			data = append(data, hash[:]...)
		}
	case isEmpty:
		data = zeros[:size]
	default:
		hash, s.pieces = s.pieces[0].hash, s.pieces[1:]
		return hash, nil
	}
	if hash, err = s.packer.put(data, s.buffers); isEmpty {
		s.empty[size] = hash
	}
	return hash, err
}
