package rig

import (
	"net"
	"sync"
	"time"
)

// Wire stands for the network between two computers: a port on the loopback that leads to another, and can be cut or slow.
type Wire struct {
	Address  string
	listener net.Listener

	mu       sync.Mutex // guards all below
	target   string
	conns    map[net.Conn]bool
	down     bool
	muted    bool
	delay    time.Duration
	sent     int64
	received int64
	counted  *int64 // one of those two
	cutAt    int64
	tripped  chan struct{}
}

// NewWire leads to target.
func NewWire(target string) (*Wire, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	w := &Wire{Address: listener.Addr().String(), listener: listener, target: target, conns: map[net.Conn]bool{}}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go w.join(conn)
		}
	}()
	return w, nil
}

func (w *Wire) change(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *Wire) join(near net.Conn) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down {
		near.Close()
		return
	}
	far, err := net.Dial("tcp", w.target)
	if err != nil {
		near.Close()
		return
	}
	w.conns[near], w.conns[far] = true, true
	go w.carry(far, near, true)
	go w.carry(near, far, false)
}

func (w *Wire) carry(to, from net.Conn, outward bool) {
	type packet struct {
		data []byte
		due  time.Time
	}
	flight := make(chan packet, 256)
	defer close(flight)
	go func() {
		for p := range flight {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // its own reader sees the end
		}
		to.Close()
	}()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		w.mu.Lock()
		if outward {
			w.sent += int64(n)
		} else {
			w.received += int64(n)
		}
		if w.tripped != nil && *w.counted >= w.cutAt {
			w.cut()
			close(w.tripped)
			w.tripped = nil
		}
		passes, due := w.conns[from] && !w.muted, time.Now().Add(w.delay)
		w.mu.Unlock()
		if passes && n > 0 {
			flight <- packet{append([]byte{}, buffer[:n]...), due}
		}
		if err != nil {
			return
		}
	}
}

func (w *Wire) cut() {
	w.down = true
	for conn := range w.conns {
		conn.Close()
	}
	clear(w.conns)
}

// Cut breaks every connection, and turns new ones away until Restore.
func (w *Wire) Cut() { w.change(w.cut) }

// CutAfter cuts once that many more bytes have gone towards the target, and then closes the channel.
func (w *Wire) CutAfter(bytes int64) <-chan struct{} { return w.cutAfter(&w.sent, bytes) }

// CutAfterReceiving is CutAfter for what comes from the target.
func (w *Wire) CutAfterReceiving(bytes int64) <-chan struct{} { return w.cutAfter(&w.received, bytes) }

func (w *Wire) cutAfter(counted *int64, bytes int64) <-chan struct{} {
	tripped := make(chan struct{})
	w.change(func() { w.counted, w.cutAt, w.tripped = counted, *counted+bytes, tripped })
	return tripped
}

// Mute loses all that is sent and tells neither end, as a laptop's sleep does, until Restore.
func (w *Wire) Mute() { w.change(func() { w.muted = true }) }

// Restore lets new connections through again.
func (w *Wire) Restore() {
	w.change(func() {
		if w.muted {
			w.cut()
		}
		w.down, w.muted = false, false
	})
}

// Lead makes new connections go to another target.
func (w *Wire) Lead(target string) { w.change(func() { w.target = target }) }

// Delay adds half of a round trip to each direction.
func (w *Wire) Delay(roundTrip time.Duration) { w.change(func() { w.delay = roundTrip / 2 }) }

// Sent counts the bytes that have gone towards the target.
func (w *Wire) Sent() (bytes int64) {
	w.change(func() { bytes = w.sent })
	return bytes
}

// Close cuts it for good.
func (w *Wire) Close() {
	w.listener.Close()
	w.Cut()
}
