package link

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"sync"
	"time"

	"paddock/backend/api"
)

// channelResult carries the answer to a request. The other channels are the
// API's, so that the service passes a terminal's frames on as they are.
const channelResult api.Channel = 128

// MaxToolFrame bounds the frames that carry a tool's arguments or result.
const MaxToolFrame = 128 << 20

// ErrBroken is the error of a stream whose link ended.
var ErrBroken = api.Errorf(api.CodeLost, "The connection to the sandbox was lost.").
	Then("Check its state with `paddock ls`, and try again.")

var errOversize = api.Errorf(api.CodeTooLarge, "A message between Paddock and the sandbox is too large.").
	Then("Send or ask for less at once.")

// Request is the first frame of a stream.
type Request struct {
	Op   Op              `json:"op"`
	Args json.RawMessage `json:"args,omitempty"`
}

// Stream carries the frames of one request. One goroutine receives; any may send.
type Stream struct {
	conn net.Conn
	// Limit is the size of the largest frame that Receive accepts.
	Limit int
	// admit, if set, may refuse the next frame by its size.
	admit func(size int64) error

	sending sync.Mutex // keeps frames whole
}

// NewStream frames conn.
func NewStream(conn net.Conn) *Stream { return &Stream{conn: conn, Limit: api.MaxMessage} }

// Conn gives up framing, for a stream that goes on as plain bytes.
func (s *Stream) Conn() net.Conn { return s.conn }

// Send writes one frame.
func (s *Stream) Send(channel api.Channel, payload []byte) error {
	frame := make([]byte, 5, 5+len(payload))
	frame[0] = byte(channel)
	binary.BigEndian.PutUint32(frame[1:], uint32(len(payload)))
	s.sending.Lock()
	defer s.sending.Unlock()
	if _, err := s.conn.Write(append(frame, payload...)); err != nil {
		return ErrBroken
	}
	return nil
}

// SendJSON writes value as one frame.
func (s *Stream) SendJSON(channel api.Channel, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.Send(channel, payload)
}

// Request sends the frame that starts a stream.
func (s *Stream) Request(op Op, args any) error {
	encoded, err := json.Marshal(args)
	if err != nil {
		return err
	}
	if len(encoded) > api.MaxMessage-100 {
		return errOversize
	}
	return s.SendJSON(api.ChannelOpen, Request{Op: op, Args: encoded})
}

// Reply answers the request.
func (s *Stream) Reply(result any) error { return s.SendJSON(channelResult, result) }

// Receive reads one frame. An error frame comes back as an *api.Error.
func (s *Stream) Receive() (api.Channel, []byte, error) {
	var header [5]byte
	if _, err := io.ReadFull(s.conn, header[:]); err != nil {
		return 0, nil, ErrBroken
	}
	channel, size := api.Channel(header[0]), int64(binary.BigEndian.Uint32(header[1:]))
	// Only a tool's arguments and a result need a Limit above the usual one.
	if size > int64(s.Limit) || size > api.MaxMessage && channel != api.ChannelStdin && channel != channelResult {
		return 0, nil, errOversize
	}
	if s.admit != nil {
		if err := s.admit(size); err != nil {
			return 0, nil, err
		}
	}
	// Memory follows what arrives, not what the header claims.
	payload := bytes.NewBuffer(make([]byte, 0, min(size, 64<<10)+bytes.MinRead))
	if _, err := io.CopyN(payload, s.conn, size); err != nil {
		return 0, nil, ErrBroken
	}
	if channel == api.ChannelError {
		failure := new(api.Error)
		if json.Unmarshal(payload.Bytes(), failure) != nil {
			return 0, nil, ErrBroken
		}
		return 0, nil, sanitizeError(failure)
	}
	return channel, payload.Bytes(), nil
}

// Await reads up to the reply and decodes it. Output that comes first goes to progress.
func (s *Stream) Await(ctx context.Context, result any, progress func([]byte)) error {
	defer context.AfterFunc(ctx, s.Close)()
	for {
		channel, payload, err := s.Receive()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return err
		case channel == channelResult && result == nil:
			return nil
		case channel == channelResult && tooManyValues(payload):
			return errOversize
		case channel == channelResult:
			return json.Unmarshal(payload, result)
		case progress != nil:
			progress(payload)
		}
	}
}

// Serve reads the request, hands it to handle, and closes the stream.
func (s *Stream) Serve(handle Handler) {
	defer s.Close()
	_ = s.conn.SetReadDeadline(time.Now().Add(requestTimeout))
	channel, payload, err := s.Receive()
	if api.HasCode(err, api.CodeTooLarge) {
		s.fail(err)
	}
	var request Request
	if err != nil || channel != api.ChannelOpen || json.Unmarshal(payload, &request) != nil {
		return
	}
	_ = s.conn.SetReadDeadline(time.Time{})
	if err := handle(s, request); err != nil {
		s.fail(err)
	}
}

func (s *Stream) fail(err error) {
	_ = s.SendJSON(api.ChannelError, api.AsError(err)) // the peer may be gone
}

// UntilPeerLeaves returns a context that ends when the peer closes the stream,
// or this end does. It takes over receiving.
func (s *Stream) UntilPeerLeaves(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, s.conn)
	}()
	return ctx
}

// Close ends the stream in both directions.
func (s *Stream) Close() {
	// The multiplexer's Close is only a half-close; the deadline wakes a blocked reader or writer.
	_ = s.conn.SetDeadline(time.Unix(1, 0))
	_ = s.conn.Close()
}

// Writer sends what is written to it as frames on one channel.
func (s *Stream) Writer(channel api.Channel) io.Writer { return channelWriter{s, channel} }

type channelWriter struct {
	stream  *Stream
	channel api.Channel
}

func (w channelWriter) Write(data []byte) (int, error) {
	for sent := 0; sent < len(data); sent += 64 << 10 {
		if err := w.stream.Send(w.channel, data[sent:min(len(data), sent+64<<10)]); err != nil {
			return sent, err
		}
	}
	return len(data), nil
}

// Reader reads the next size bytes from the stream's frames, whatever their channel.
func (s *Stream) Reader(size int64) io.Reader { return &frameReader{stream: s, left: size} }

type frameReader struct {
	stream *Stream
	left   int64
	unread []byte
}

func (f *frameReader) Read(data []byte) (n int, err error) {
	if f.left <= 0 {
		return 0, io.EOF
	}
	for len(f.unread) == 0 {
		if _, f.unread, err = f.stream.Receive(); err != nil {
			return 0, err
		}
	}
	n = copy(data[:min(int64(len(data)), f.left)], f.unread)
	f.unread, f.left = f.unread[n:], f.left-int64(n)
	return n, nil
}
