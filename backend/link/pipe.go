package link

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// A Pipe's frame starts with one byte of kind and three of length.
const (
	pipeData byte = iota
	pipeEnd
	pipeNotice

	pipeHeader   = 4
	maxPipeFrame = 1<<24 - 1
	maxNotice    = 8 << 10
	// A larger frame is not worth copying to save a write.
	maxJoined = 16 << 10
	// How long a Close waits for room to say that the end is a clean one.
	closeTimeout = time.Minute
)

// ErrReset is the error of a Pipe whose other end was aborted or lost.
var ErrReset = errors.New("the connection was reset")

var longAgo = time.Unix(1, 0)

// Pipe is a stream that behaves as a TCP connection. The multiplexer has only
// one way to end a stream; a Pipe tells a half-close, a close and an abort apart.
type Pipe struct {
	net.Conn
	// Notice receives what the other end has to Tell, before any data that follows it.
	Notice func(text string)

	reading sync.Mutex // guards the next five
	header  [pipeHeader]byte
	filled  int // of header
	left    int // of the frame's payload
	notice  []byte
	ended   bool

	writing sync.Mutex // guards the next two
	joined  []byte
	shut    bool

	gone atomic.Bool // one end has let go altogether
}

// Pipe gives up the stream's own framing.
func (s *Stream) Pipe() *Pipe { return &Pipe{Conn: s.conn} }

// Read may be tried again after its deadline has passed.
func (p *Pipe) Read(buffer []byte) (int, error) {
	p.reading.Lock()
	defer p.reading.Unlock()
	for !p.ended && len(buffer) > 0 {
		var n int
		var err error
		switch {
		case p.left == 0:
			err = p.readHeader()
		case p.header[0] == pipeNotice:
			err = p.readNotice(buffer)
		default:
			n, err = p.Conn.Read(buffer[:min(len(buffer), p.left)])
			p.left -= n
		}
		if err != nil && (p.gone.Load() || !errors.Is(err, os.ErrDeadlineExceeded)) {
			p.Abort()
			err = ErrReset
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
	if p.ended {
		return 0, io.EOF
	}
	return 0, nil
}

func (p *Pipe) readHeader() error {
	n, err := p.Conn.Read(p.header[p.filled:])
	if p.filled += n; p.filled < pipeHeader {
		return err
	}
	p.filled, p.left = 0, int(binary.BigEndian.Uint32(p.header[:])&maxPipeFrame)
	switch kind := p.header[0]; {
	case kind == pipeEnd:
		p.ended = true
		go p.awaitClose()
	case kind > pipeNotice || kind == pipeNotice && p.left > maxNotice:
		return ErrReset
	}
	return nil
}

func (p *Pipe) readNotice(scratch []byte) error {
	n, err := p.Conn.Read(scratch[:min(len(scratch), p.left)])
	p.notice, p.left = append(p.notice, scratch[:n]...), p.left-n
	if p.left == 0 {
		if p.Notice != nil {
			p.Notice(string(p.notice))
		}
		p.notice = nil
	}
	return err
}

// awaitClose fails the writes once a peer that has half-closed lets go altogether.
func (p *Pipe) awaitClose() {
	for {
		_ = p.SetReadDeadline(time.Time{})
		if p.gone.Load() {
			return
		}
		if _, err := p.Conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			p.Abort()
			return
		}
	}
}

func (p *Pipe) Write(data []byte) (int, error) {
	if p.gone.Load() {
		return 0, ErrReset
	}
	for sent := 0; sent < len(data); sent += maxPipeFrame {
		if err := p.send(pipeData, data[sent:min(len(data), sent+maxPipeFrame)]); err != nil {
			return sent, err
		}
	}
	return len(data), nil
}

// Tell sends a line for the person or agent behind the other end, apart from the data.
func (p *Pipe) Tell(text string) { _ = p.send(pipeNotice, []byte(text[:min(len(text), maxNotice)])) }

// CloseWrite ends this direction.
func (p *Pipe) CloseWrite() error { return p.send(pipeEnd, nil) }

func (p *Pipe) send(kind byte, payload []byte) (err error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.shut && kind == pipeEnd {
		return nil
	}
	if p.shut || p.gone.Load() {
		return ErrReset
	}
	p.shut = kind == pipeEnd
	p.joined = binary.BigEndian.AppendUint32(p.joined[:0], uint32(kind)<<24|uint32(len(payload)))
	if len(payload) <= maxJoined {
		p.joined, payload = append(p.joined, payload...), nil
	}
	if _, err = p.Conn.Write(p.joined); err == nil && payload != nil {
		_, err = p.Conn.Write(payload)
	}
	if err != nil {
		p.shut = true // half a frame may have gone out
		return ErrReset
	}
	return nil
}

// Close ends the connection cleanly: the peer reads what was written, and then the end.
func (p *Pipe) Close() error {
	if !p.gone.Load() {
		_ = p.SetWriteDeadline(time.Now().Add(closeTimeout))
		_ = p.CloseWrite()
	}
	p.Abort()
	return nil
}

// Abort ends the connection at once: the peer reads what was written, and then an error.
func (p *Pipe) Abort() {
	if !p.gone.Swap(true) {
		_ = p.SetDeadline(longAgo)
		_ = p.Conn.Close()
	}
}
