package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"paddock/backend/api"
)

// tape is a connection that plays bytes back, at most step at a time, and records what is written.
type tape struct {
	net.Conn
	rest    []byte
	step    int
	written bytes.Buffer
}

func (c *tape) Read(buffer []byte) (int, error) {
	if len(c.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(buffer[:min(len(buffer), c.step)], c.rest)
	c.rest = c.rest[n:]
	return n, nil
}

func (c *tape) Write(data []byte) (int, error)  { return c.written.Write(data) }
func (c *tape) Close() error                    { return nil }
func (c *tape) SetDeadline(time.Time) error     { return nil }
func (c *tape) SetReadDeadline(time.Time) error { return nil }

// The frames that are received, sent again, are the very bytes that came, and none that is whole and allowed is refused.
func FuzzFrames(f *testing.F) {
	f.Add([]byte("\x01\x00\x00\x00\x02hi\x03\x00\x00\x00\x00\x02\x00\x00\x00\x09short"), byte(1))
	f.Add([]byte("\x07\x00\x00\x00\x17{\"code\":\"unauthorized\"}"), byte(200))
	f.Add([]byte("\x80\xff\xff\xff\xff"), byte(0))
	f.Fuzz(func(t *testing.T, data []byte, step byte) {
		conn := &tape{rest: data, step: int(step) + 1}
		stream := NewStream(conn)
		stream.Limit = 64
		channel, payload, err := stream.Receive()
		for ; err == nil; channel, payload, err = stream.Receive() {
			if must(0, stream.Send(channel, payload)); len(payload) > stream.Limit {
				t.Errorf("a frame of %d bytes", len(payload))
			}
		}
		rest, same := bytes.CutPrefix(data, conn.written.Bytes())
		if !same {
			t.Fatalf("%q came back as %q", data, conn.written.Bytes())
		}
		if len(rest) >= 5 && api.Channel(rest[0]) != api.ChannelError &&
			int64(binary.BigEndian.Uint32(rest[1:])) <= int64(min(stream.Limit, len(rest)-5)) {
			t.Errorf("%q was refused: %v", rest, err)
		}
		if code := api.AsError(err).Code; code != api.CodeUnavailable && !slices.Contains(guestCodes, code) {
			t.Errorf("the peer chose the code %q", code)
		}
	})
}

// However its bytes are cut, a Pipe gives what reading them in one piece does, and ends cleanly only at an end frame.
func FuzzPipe(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x02hi\x02\x00\x00\x01!\x00\x00\x00\x00\x01\x00\x00\x00"), byte(0), byte(0))
	f.Add([]byte("\x00\x00\x00\x09short"), byte(2), byte(99))
	f.Add([]byte("\x02\xff\xff\xff\x09"), byte(99), byte(2))
	f.Fuzz(func(t *testing.T, data []byte, step, room byte) {
		var want, wantNotices, got, notices []byte
		wantErr := ErrReset
		for rest := data; len(rest) >= pipeHeader; {
			kind, size := rest[0], int(binary.BigEndian.Uint32(rest)&maxPipeFrame)
			payload := rest[pipeHeader:min(len(rest), pipeHeader+size)]
			rest = rest[pipeHeader+len(payload):]
			switch {
			case kind == pipeData:
				want = append(want, payload...)
			case kind == pipeNotice && size <= maxNotice && len(payload) == size:
				wantNotices = append(wantNotices, payload...)
			case kind == pipeEnd:
				wantErr, rest = io.EOF, nil
			default:
				rest = nil
			}
		}
		pipe := NewStream(&tape{rest: data, step: int(step) + 1}).Pipe()
		pipe.Notice = func(text string) { notices = append(notices, text...) }
		var err error
		for buffer, n := make([]byte, int(room)+1), 0; err == nil; got = append(got, buffer[:n]...) {
			n, err = pipe.Read(buffer)
		}
		if !bytes.Equal(got, want) || !bytes.Equal(notices, wantNotices) || !errors.Is(err, wantErr) {
			t.Errorf("got %q, %q, %v; want %q, %q, %v", got, notices, err, want, wantNotices, wantErr)
		}
	})
}

// The meter's verdict does not depend on how the bytes are cut, and its backlog is the sum of its streams'.
func FuzzMeter(f *testing.F) {
	f.Add(slices.Concat(muxFrame(muxData, muxSYN, 2, 12), muxFrame(muxPing, muxSYN, 0, 0), muxFrame(muxWindow, muxFIN, 2, 900)), byte(4))
	f.Add(slices.Concat(muxFrame(muxWindow, muxSYN, 2, 0), muxFrame(muxPing, 2, 0, 7), muxFrame(muxData, 0, 2, 101)), byte(0))
	f.Fuzz(func(t *testing.T, data []byte, step byte) {
		measure := func(step int) (*meter, []byte, error) {
			m := newMeter(&tape{rest: data, step: step})
			m.limit = 100
			passed, err := io.ReadAll(m)
			return m, passed, err
		}
		whole, _, wholeErr := measure(len(data))
		cut, passed, err := measure(int(step) + 1)
		var sum int64
		for _, streamUsage := range cut.streams {
			sum += streamUsage.unread
		}
		if !errors.Is(err, wholeErr) || cut.backlog != whole.backlog || sum != cut.backlog {
			t.Errorf("cut: %d (%d by stream), %v; whole: %d, %v", cut.backlog, sum, err, whole.backlog, wholeErr)
		}
		if err == nil && (sum > cut.limit || !bytes.Equal(passed, data)) {
			t.Errorf("it passed %q, and holds %d", passed, sum)
		}
	})
}
