// Package link is the protocol between the service and a guest: many streams
// multiplexed over one connection, each made of length-prefixed frames.
//
// A stream starts with a request that names an Op. The guest is not trusted, so
// every frame is bounded before it is read.
package link

import (
	"context"
	"io"
	"time"

	"github.com/hashicorp/yamux"
)

// Version changes when an older guest can no longer serve a newer service.
const Version = 1

const (
	// Each stream may hold this much that its reader has not taken.
	streamWindow = 1 << 20
	// A guest may have this many streams open at once.
	maxAccepted = 1024
	// A peer has this long to say what a new stream is for.
	requestTimeout = 30 * time.Second
)

// Session is one end of a link.
type Session struct{ mux *yamux.Session }

// ServiceEnd speaks as the service over conn, and closes conn when done.
func ServiceEnd(conn io.ReadWriteCloser) (*Session, error) {
	mux, err := yamux.Client(conn, config())
	return &Session{mux}, err
}

// GuestEnd speaks as the guest over conn, and closes conn when done.
func GuestEnd(conn io.ReadWriteCloser) (*Session, error) {
	mux, err := yamux.Server(conn, config())
	return &Session{mux}, err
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
	// A half-closed stream may go on in its other direction for as long as it likes.
	config.StreamCloseTimeout = 0
	return config
}

// Open starts a stream with a request.
func (s *Session) Open(op Op, args any) (*Stream, error) {
	conn, err := s.mux.OpenStream()
	if err != nil {
		return nil, ErrBroken
	}
	stream := NewStream(conn)
	if err := stream.Request(op, args); err != nil {
		stream.Close()
		return nil, err
	}
	return stream, nil
}

// Call sends a request and waits for its result, which it decodes into result.
func (s *Session) Call(ctx context.Context, op Op, args, result any) error {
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
		if err != nil {
			return
		}
		// Streams that the peer never closes stay in the multiplexer's table.
		if s.mux.NumStreams() > 8*maxAccepted {
			s.Close()
			return
		}
		select {
		case slots <- struct{}{}:
			go func() {
				NewStream(conn).Serve(handle)
				<-slots
			}()
		default:
			conn.Close()
		}
	}
}

// Done is closed when the link has ended.
func (s *Session) Done() <-chan struct{} { return s.mux.CloseChan() }

// Close ends the link and all its streams.
func (s *Session) Close() { _ = s.mux.Close() }
