package resumable

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"testing"
	"testing/iotest"
)

// A line delivers the data of every frame up to the first that is broken or out of step, and keeps all that is not acknowledged.
func FuzzFrames(f *testing.F) {
	frame := func(count uint64, data string) []byte {
		return append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, count), uint32(len(data))), data...)
	}
	f.Add(slices.Concat(frame(0, "one"), frame(3, ""), frame(5, "two"), frame(4, "back")), byte(7))
	f.Add(slices.Concat(frame(9, "ahead"), frame(0, "late")), byte(8))
	f.Add(frame(0, "cut short")[:15], byte(0))
	f.Fuzz(func(t *testing.T, frames []byte, sent byte) {
		if len(frames) >= maxUnread {
			return // it would wait for a reader
		}
		var want []byte
		var acked uint64
		for rest := frames; len(rest) >= headerSize; {
			count, size := binary.BigEndian.Uint64(rest), int64(binary.BigEndian.Uint32(rest[8:]))
			if rest = rest[headerSize:]; size > min(maxData, int64(len(rest))) || count < acked || count > uint64(sent) {
				break
			}
			want, rest, acked = append(want, rest[:size]...), rest[size:], count
		}
		written := make([]byte, 256)
		for i := range written {
			written[i] = byte(i)
		}
		l := newLine()
		l.unacked, l.sent = written, uint64(sent)
		l.carrier = &carrier{ReadWriteCloser: struct {
			io.Reader
			io.WriteCloser
		}{Reader: iotest.HalfReader(bytes.NewReader(frames))}}
		l.receive(l.carrier)
		if !bytes.Equal(l.unread.Bytes(), want) || l.received != uint64(len(want)) || !bytes.Equal(l.unacked, written[acked:]) {
			t.Errorf("got %q and keeps %d bytes; want %q and %d", l.unread.Bytes(), len(l.unacked), want, len(written[acked:]))
		}
	})
}
