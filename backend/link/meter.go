package link

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

const (
	// The service holds this much of what one guest has sent and nobody has read.
	maxBacklog = 512 << 20
	// A stream stays in the multiplexer's table until both ends have closed it.
	maxStreams = 8 * maxAccepted
)

// The parts of a yamux header that the meter reads.
const (
	muxHeader = 12

	muxData, muxWindow, muxPing = 0, 1, 2
	muxSYN, muxFIN, muxRST      = 1, 4, 8
)

var (
	errBacklog  = errors.New("the guest has sent too much that nobody reads")
	errStreams  = errors.New("the guest leaves too many streams open")
	errPing     = errors.New("the guest sent a ping")
	errStreamID = errors.New("the guest opened a stream with an id that is not free")
)

// meter follows the multiplexer's frames as they arrive from a guest, and fails the
// connection when they cost too much. The multiplexer bounds each stream, but not their
// sum, and it starts a goroutine for every ping. A nil meter counts nothing.
type meter struct {
	io.ReadWriteCloser
	limit int64 // of backlog

	// Only the multiplexer's one reader uses these.
	header  [muxHeader]byte
	filled  int   // of header
	payload int64 // left of the frame

	mu      sync.Mutex // guards all below, and each streamUsage
	streams map[uint32]*streamUsage
	backlog int64
	fault   error
}

// streamUsage is what one stream holds.
type streamUsage struct {
	id                 uint32
	unread             int64
	closed, peerClosed bool
}

func newMeter(conn io.ReadWriteCloser) *meter {
	return &meter{ReadWriteCloser: conn, limit: maxBacklog, streams: map[uint32]*streamUsage{}}
}

func (m *meter) Read(buffer []byte) (int, error) {
	n, err := m.ReadWriteCloser.Read(buffer)
	for rest := buffer[:n]; len(rest) > 0; {
		skipped := min(int64(len(rest)), m.payload)
		copied := copy(m.header[m.filled:], rest[skipped:])
		rest, m.payload, m.filled = rest[int(skipped)+copied:], m.payload-skipped, m.filled+copied
		if m.filled < muxHeader {
			break
		}
		m.filled = 0
		if fault := m.count(); fault != nil {
			return 0, fault
		}
	}
	return n, err
}

// count adds up the frame whose header has just arrived.
func (m *meter) count() error {
	kind, flags := m.header[1], binary.BigEndian.Uint16(m.header[2:])
	id, length := binary.BigEndian.Uint32(m.header[4:]), int64(binary.BigEndian.Uint32(m.header[8:]))
	m.mu.Lock()
	defer m.mu.Unlock()
	switch opens := flags&muxSYN != 0; {
	case kind == muxPing && opens:
		m.fault = errPing
	case kind != muxData && kind != muxWindow:
		return m.fault
	case opens && (id%2 == 1 || m.streams[id] != nil): // the odd ones are the service's
		m.fault = errStreamID
	case opens:
		m.streams[id] = &streamUsage{id: id}
	}
	if kind == muxData {
		m.payload = length
	}
	if t := m.streams[id]; t != nil {
		t.unread, m.backlog = t.unread+m.payload, m.backlog+m.payload
		t.peerClosed = t.peerClosed || flags&(muxFIN|muxRST) != 0
		m.forgetIfClosed(t)
	}
	switch {
	case m.backlog > m.limit:
		m.fault = errBacklog
	case len(m.streams) > maxStreams:
		m.fault = errStreams
	}
	return m.fault
}

// forgetIfClosed forgets a stream once the multiplexer does. The caller holds m.mu.
func (m *meter) forgetIfClosed(t *streamUsage) {
	if t.closed && t.peerClosed && m.streams[t.id] == t {
		m.backlog -= t.unread
		delete(m.streams, t.id)
	}
}

func (m *meter) open(id uint32) *streamUsage {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.streams[id] == nil {
		m.streams[id] = &streamUsage{id: id}
	}
	return m.streams[id]
}

func (m *meter) took(t *streamUsage, n int) {
	if m == nil || n == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.streams[t.id] == t {
		taken := min(int64(n), t.unread)
		t.unread, m.backlog = t.unread-taken, m.backlog-taken
	}
}

func (m *meter) release(t *streamUsage) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	t.closed = true
	m.forgetIfClosed(t)
}

// Fault is the limit for which the service has ended a guest's link, or nil.
func (s *Session) Fault() error {
	if s.meter == nil {
		return nil
	}
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	return s.meter.fault
}
