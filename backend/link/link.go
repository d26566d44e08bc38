// Package link is the protocol between the service and a guest: many streams
// multiplexed over one connection, each made of length-prefixed frames.
//
// A stream starts with a request that names an Op. The guest is not trusted, so
// every frame is bounded before it is read, and so is what all of them cost the service.
package link

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/hashicorp/yamux"

	"paddock/backend/link/mux"
)

// Version changes when an older guest can no longer serve a newer service.
const Version = 1

const (
	// Each stream may hold this much that its reader has not taken.
	streamWindow = 1 << 20
	// A guest may have this many streams open at once.
	maxAccepted = 1024
	// This many calls may wait for a peer that does not answer.
	maxCalls = 64
	// A peer has this long to say what a new stream is for.
	requestTimeout = 30 * time.Second
)

// Session is one end of a link.
type Session struct {
	// Direct is set at the service's end if no engine carries the link.
	Direct bool

	mux     *yamux.Session
	carrier *mux.Carrier
	calls   chan struct{}
	timeout time.Duration
	// Both are nil at the guest's end, which trusts its peer.
	meter  *meter
	limits *rateLimits
}

func newSession(start func(io.ReadWriteCloser, *yamux.Config) (*yamux.Session, error), conn io.ReadWriteCloser) (*Session, error) {
	carrier := mux.Over(batch(conn))
	started, err := start(carrier, config())
	return &Session{mux: started, carrier: carrier, calls: make(chan struct{}, maxCalls), timeout: halfClosedTimeout}, err
}

func (s *Session) frame(conn *yamux.Stream) *Stream {
	return NewStream(&muxConn{
		Conn: mux.Stream{Stream: conn, Carrier: s.carrier}, timeout: s.timeout, meter: s.meter, usage: s.meter.open(conn.StreamID()),
	})
}

// ServiceEnd speaks as the service over conn, and closes conn when done.
func ServiceEnd(conn io.ReadWriteCloser) (*Session, error) {
	metered := newMeter(conn)
	session, err := newSession(yamux.Client, metered)
	session.meter, session.limits = metered, newRateLimits()
	return session, err
}

// GuestEnd speaks as the guest over conn, and closes conn when done.
func GuestEnd(conn io.ReadWriteCloser) (*Session, error) {
	return newSession(yamux.Server, conn)
}

func config() *yamux.Config {
	config := yamux.DefaultConfig()
	config.LogOutput = io.Discard
	config.MaxStreamWindowSize = streamWindow
	// A sleeping computer or a starved container is slow, not gone: only the
	// end of the connection ends a link.
	config.EnableKeepAlive = false
	config.ConnectionWriteTimeout = 24 * time.Hour
	config.StreamOpenTimeout = 0
	// A half-closed stream may go on in its other direction for as long as that is read.
	config.StreamCloseTimeout = 0
	return config
}

// Open starts a stream with a request.
func (s *Session) Open(op Op, args any) (*Stream, error) {
	conn, err := s.mux.OpenStream()
	if err != nil {
		return nil, ErrBroken
	}
	stream := s.frame(conn)
	if err := stream.Request(op, args); err != nil {
		stream.Close()
		return nil, err
	}
	return stream, nil
}

// Call sends a request and waits for its result, which it decodes into result.
func (s *Session) Call(ctx context.Context, op Op, args, result any) error {
	select {
	case s.calls <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	// Apart from the caller, since nothing interrupts a write to a frozen peer.
	var reply json.RawMessage
	done := make(chan error, 1)
	go func() {
		done <- s.call(ctx, op, args, &reply)
		<-s.calls
	}()
	select {
	case err := <-done:
		if err != nil || result == nil {
			return err
		}
		return json.Unmarshal(reply, result)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Session) call(ctx context.Context, op Op, args, result any) error {
	stream, err := s.Open(op, args)
	if err != nil {
		return err
	}
	defer stream.Close()
	return stream.Await(ctx, result, nil)
}

// Handler serves one stream. An error that it returns is sent to the peer.
type Handler func(stream *Stream, request Request) error

// Serve hands each stream that the peer opens to handle, until the link ends.
func (s *Session) Serve(handle Handler) {
	slots := make(chan struct{}, maxAccepted)
	for {
		conn, err := s.mux.AcceptStream()
		if err != nil || s.limits != nil && !s.await(s.limits.streams, 1) {
			return
		}
		stream := s.frame(conn)
		select {
		case slots <- struct{}{}:
			go func() {
				defer func() { <-slots }()
				if s.limits != nil {
					s.serveLimited(stream, handle)
				} else {
					stream.Serve(handle)
				}
			}()
		default:
			stream.fail(errTooManyStreams)
			stream.Close()
		}
	}
}

// Ping returns when the peer has answered, however long that takes, or when the link has ended.
func (s *Session) Ping() error {
	_, err := s.mux.Ping()
	return err
}

// Done is closed when the link has ended.
func (s *Session) Done() <-chan struct{} { return s.mux.CloseChan() }

// While returns a context that also ends with the link, and then has that cause.
func (s *Session) While(parent context.Context, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		select {
		case <-s.Done():
			cancel(cause)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

// Close ends the link and all its streams.
func (s *Session) Close() { _ = s.carrier.End(s.mux) }
