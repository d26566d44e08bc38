package resumable

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A frame is the count of bytes received so far, the length of its data, and the data.
	headerSize = 8 + 4
	maxData    = 64 << 10
	ackEvery   = 256 << 10
	// The streams' windows keep both queues far shorter, unless the other end cheats.
	maxUnacked = 64 << 20
	maxUnread  = 1 << 20

	heartbeat = 2 * time.Second
	silence   = 8 * time.Second
)

var errOutOfStep = errors.New("the other end is out of step")

// line is a byte stream that outlives the connections that carry it. It keeps
// what it has sent until that is acknowledged, so each byte arrives exactly once.
type line struct {
	mu      sync.Mutex // guards all below
	changed sync.Cond
	carrier *carrier
	closed  bool

	unacked     []byte // starts at byte number acked
	acked, sent uint64
	unread      bytes.Buffer
	received    uint64
	told        uint64 // the last count of received that was sent
}

// carrier is the connection that carries a line for now.
type carrier struct {
	io.ReadWriteCloser
	heard  atomic.Int64 // by the wall clock, which runs on while a laptop sleeps
	ackDue bool
	lost   chan struct{}
}

func (c *carrier) Read(data []byte) (int, error) {
	defer func() { c.heard.Store(time.Now().UnixNano()) }()
	return c.ReadWriteCloser.Read(data)
}

func newLine() *line {
	l := new(line)
	l.changed.L = &l.mu
	return l
}

func (l *line) Read(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.unread.Len() == 0 && !l.closed {
		l.changed.Wait()
	}
	if l.unread.Len() >= maxUnread {
		l.changed.Broadcast()
	}
	return l.unread.Read(data)
}

func (l *line) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.unacked) >= maxUnacked && !l.closed {
		l.changed.Wait()
	}
	if l.closed {
		return 0, net.ErrClosed
	}
	l.unacked = append(l.unacked, data...)
	l.changed.Broadcast()
	return len(data), nil
}

func (l *line) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed, l.unacked = true, nil
	l.drop(l.carrier)
	l.changed.Broadcast()
	return nil
}

// detach lets go of the carrier, and returns how much has arrived.
func (l *line) detach() uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drop(l.carrier)
	return l.received
}

// awaitLoss returns when the carrier of now is lost, or done is closed.
func (l *line) awaitLoss(done <-chan struct{}) {
	l.mu.Lock()
	c := l.carrier
	l.mu.Unlock()
	if c != nil {
		select {
		case <-c.lost:
		case <-done:
		}
	}
}

// attach goes on over conn, from the byte that the other end lacks.
func (l *line) attach(conn io.ReadWriteCloser, arrived uint64) (lost <-chan struct{}, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || l.carrier != nil || !l.acknowledge(arrived) {
		return nil, errOutOfStep
	}
	c := &carrier{ReadWriteCloser: conn, lost: make(chan struct{})}
	c.heard.Store(time.Now().UnixNano())
	l.carrier, l.sent = c, arrived
	for _, work := range []func(*carrier){l.send, l.receive, l.watch} {
		go func() {
			work(c)
			l.mu.Lock()
			defer l.mu.Unlock()
			l.drop(c)
		}()
	}
	return c.lost, nil
}

// drop and acknowledge are called with mu held.
func (l *line) drop(c *carrier) {
	if c != nil && l.carrier == c {
		l.carrier = nil
		close(c.lost)
		go c.Close() // TLS waits to say goodbye
		l.changed.Broadcast()
	}
}

func (l *line) acknowledge(count uint64) bool {
	if count < l.acked || count > l.sent {
		return false
	}
	if l.unacked, l.acked = l.unacked[count-l.acked:], count; len(l.unacked) == 0 {
		l.unacked = nil
	}
	return true
}

func (l *line) send(c *carrier) {
	var frame []byte
	for {
		l.mu.Lock()
		for l.carrier == c && !c.ackDue && l.sent == l.acked+uint64(len(l.unacked)) {
			l.changed.Wait()
		}
		if l.carrier != c {
			l.mu.Unlock()
			return
		}
		data := l.unacked[l.sent-l.acked:]
		data = data[:min(len(data), maxData)]
		frame = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(frame[:0], l.received), uint32(len(data)))
		l.sent, l.told, c.ackDue = l.sent+uint64(len(data)), l.received, false
		l.mu.Unlock()
		frame = append(frame, data...)
		if _, err := c.Write(frame); err != nil {
			return
		}
	}
}

func (l *line) receive(c *carrier) {
	buffer := make([]byte, maxData)
	for {
		if _, err := io.ReadFull(c, buffer[:headerSize]); err != nil {
			return
		}
		count, size := binary.BigEndian.Uint64(buffer), binary.BigEndian.Uint32(buffer[8:])
		if size > maxData {
			return
		}
		if _, err := io.ReadFull(c, buffer[:size]); err != nil || !l.deliver(c, count, buffer[:size]) {
			return
		}
	}
}

func (l *line) deliver(c *carrier, count uint64, data []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.carrier == c && l.unread.Len() >= maxUnread {
		l.changed.Wait()
	}
	if l.carrier != c || !l.acknowledge(count) {
		return false
	}
	l.unread.Write(data)
	l.received += uint64(len(data))
	c.ackDue = c.ackDue || l.received-l.told >= ackEvery
	l.changed.Broadcast()
	return true
}

// watch keeps a carrier talking, and returns once the other end has fallen silent.
func (l *line) watch(c *carrier) {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for time.Now().UnixNano()-c.heard.Load() < int64(silence) {
		select {
		case <-c.lost:
			return
		case <-ticker.C:
		}
		l.mu.Lock()
		c.ackDue = true
		l.changed.Broadcast()
		l.mu.Unlock()
	}
}
