package relay

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
)

// The start of a key that is shorter than this is likely to be ordinary text.
const minBlanked = 16

// blanked is a WebSocket without the keys. A frame states its length and must not be held back,
// so a key is overwritten where it stands. It follows the frames, as a key may be split between two.
type blanked struct {
	io.ReadWriteCloser
	keys keyring

	header  []byte // as much of the next frame's as has come
	payload uint64 // bytes that are left of this frame
	control bool   // this frame is one that may come between the parts of a message
	// The start of a key that the last read ended with, in messages and in control frames.
	tail, controlTail []byte
}

func (b *blanked) Read(buffer []byte) (int, error) {
	n, err := b.ReadWriteCloser.Read(buffer)
	for rest := buffer[:n]; len(rest) > 0; {
		if b.payload == 0 {
			b.readHeader(rest[0])
			rest = rest[1:]
			continue
		}
		part := rest[:min(uint64(len(rest)), b.payload)]
		if b.control {
			b.controlTail = b.keys.blank(b.controlTail, part)
		} else {
			b.tail = b.keys.blank(b.tail, part)
		}
		rest, b.payload = rest[len(part):], b.payload-uint64(len(part))
	}
	return n, err
}

// readHeader takes one byte of a frame's header (RFC 6455, 5.2). A server's frames have no masking key.
func (b *blanked) readHeader(next byte) {
	if b.header = append(b.header, next); len(b.header) < 2 {
		return
	}
	switch length, extended := b.header[1]&0x7f, b.header[2:]; {
	case length < 126:
		b.payload = uint64(length)
	case length == 126 && len(extended) == 2:
		b.payload = uint64(binary.BigEndian.Uint16(extended))
	case len(extended) == 8:
		b.payload = binary.BigEndian.Uint64(extended)
	default:
		return
	}
	b.control, b.header = b.header[0]&0x08 != 0, b.header[:0]
}

// blank overwrites the keys in part, which follows tail, and returns the next tail.
func (k keyring) blank(tail, part []byte) (next []byte) {
	text := part
	if len(tail) > 0 {
		text = slices.Concat(tail, part)
	}
	for found := range k.echoes(text) {
		if found.open && next == nil {
			next = bytes.Clone(text[found.from:])
		}
		if found.open && len(text)-found.from >= minBlanked {
			found.to = len(text)
		}
		for i := max(found.from, len(tail)); i < found.to; i++ {
			part[i-len(tail)] = '*'
		}
	}
	return next
}
