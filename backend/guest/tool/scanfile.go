//go:build unix

package tool

import (
	"bytes"
	"context"
	"errors"

	"golang.org/x/sys/unix"
)

// scanBufferBytes holds most source files whole, and fits a core's cache.
const scanBufferBytes = 128 << 10

// scanFile adds a file's matches to s.found. It reads piece by piece, so a
// file of any size can be searched. Unreadable and binary files add nothing.
func (s *scanner) scanFile(ctx context.Context, dir *folder, name string) {
	// A bare descriptor saves the several system calls that an os.File costs.
	fd, err := dir.open(name, readFlags)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	if s.buffer == nil {
		s.buffer = make([]byte, scanBufferBytes)
	}
	s.beginFile(dir.prefix, name)
	before := s.found

	piece, last := fill(fd, s.buffer[:0:scanBufferBytes])
	enc, bomBytes := sniff(piece)
	if enc.isUTF16() {
		s.scanUTF16(dir.load(name))
		return
	}
	for start := bomBytes; ; start = 0 {
		if bytes.IndexByte(piece, 0) >= 0 {
			s.found = before
			return
		}
		if last {
			s.scanLastLines(piece[start:])
			return
		}
		end := bytes.LastIndexByte(piece, '\n') + 1
		switch {
		case end > 0:
			s.scanLines(piece[start:end], false)
			piece = append(piece[:0], piece[end:]...)
		case len(piece) < maxFileBytes:
			piece = s.grow(piece[start:], 2*cap(piece))
		default:
			s.scanLastLines(piece)
			s.found.incomplete = true
			return
		}
		if s.isDone() || ctx.Err() != nil {
			return
		}
		piece, last = fill(fd, piece)
	}
}

// grow makes room for a line that is longer than the piece.
func (s *scanner) grow(piece []byte, size int) []byte {
	if len(s.buffer) < size {
		s.buffer = make([]byte, size)
	}
	return append(s.buffer[:0:size], piece...)
}

func (s *scanner) scanUTF16(raw []byte) {
	if raw == nil {
		s.found.incomplete = true // too large to decode whole
	} else if doc, err := parseDocument("", raw); err == nil {
		s.scanLastLines(doc.text)
	}
}

func (s *scanner) scanLastLines(text []byte) {
	if s.linesPassed == 0 && lineBreak(text) == '\r' {
		text = withLF(text, '\r')
	}
	s.scanLines(text, true)
}

// fill reads until piece is at its capacity or the file has no more.
func fill(fd int, piece []byte) (filled []byte, last bool) {
	for len(piece) < cap(piece) {
		n, err := unix.Read(fd, piece[len(piece):cap(piece)])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return piece, true
		}
		piece = piece[:len(piece)+n]
	}
	return piece, false
}
