package transfer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"paddock/backend/internal/bounded"
)

// What a program on a server writes comes in frames: a kind, four bytes of length, and that much.
const (
	frameOutput = 'o'
	frameEnd    = 'e' // holds why it failed, or nothing
	frameHeader = 5
	maxFailure  = 1000
)

// IsID reports whether a text is an object's id, and so can be given to git.
func IsID(text string) bool { return objectID.MatchString(text) }

// Relay writes what run writes, and how it ends, for Collect.
func Relay(to io.Writer, run func(output io.Writer) error) error {
	var failure string
	if err := run(framer{to, frameOutput}); err != nil {
		failure = fmt.Sprintf("%.*s", maxFailure/4, err)
	}
	_, err := framer{to, frameEnd}.Write([]byte(failure))
	return err
}

type framer struct {
	to   io.Writer
	kind byte
}

func (f framer) Write(data []byte) (int, error) {
	if len(data) == 0 && f.kind == frameOutput {
		return 0, nil
	}
	if _, err := f.to.Write(binary.BigEndian.AppendUint32([]byte{f.kind}, uint32(len(data)))); err != nil {
		return 0, err
	}
	return f.to.Write(data)
}

// Collect passes on the output that Relay wrote. It fails unless the program ended well.
func Collect(from io.Reader, output io.Writer) error {
	for {
		var header [frameHeader]byte
		if _, err := io.ReadFull(from, header[:]); err != nil {
			return err
		}
		switch size := int64(binary.BigEndian.Uint32(header[1:])); {
		case header[0] == frameOutput && size > 0:
			if _, err := io.CopyN(output, from, size); err != nil {
				return err
			}
		case header[0] != frameEnd || size > maxFailure:
			return errors.New("the server's answer makes no sense")
		case size == 0:
			return nil
		default:
			var complaint bounded.Head
			if _, err := io.CopyN(&complaint, from, size); err != nil {
				return err
			}
			return errors.New(complaint.String())
		}
	}
}
