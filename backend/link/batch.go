package link

import (
	"io"
	"runtime"
	"sync"
)

const maxBatch = 128 << 10

// batcher joins small writes. The multiplexer writes each header and body by
// itself, and every write wakes each of the engine's processes on the way.
type batcher struct {
	io.ReadWriteCloser

	mu      sync.Mutex
	changed sync.Cond // on any change of the fields below
	pending []byte
	err     error
}

func batch(conn io.ReadWriteCloser) *batcher {
	b := &batcher{ReadWriteCloser: conn}
	b.changed.L = &b.mu
	go b.flush()
	return b
}

func (b *batcher) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.pending) >= maxBatch && b.err == nil {
		b.changed.Wait()
	}
	if b.err != nil {
		return 0, b.err
	}
	b.pending = append(b.pending, data...)
	b.changed.Broadcast()
	return len(data), nil
}

func (b *batcher) flush() {
	for sending := b.take(nil); sending != nil; sending = b.take(sending) {
		if _, err := b.ReadWriteCloser.Write(sending); err != nil {
			b.Close()
		}
	}
}

// take waits for pending bytes and swaps them for a spare buffer. It returns nil once closed.
func (b *batcher) take(spare []byte) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.pending) == 0 && b.err == nil {
		b.changed.Wait()
	}
	// Yield while writers are still adding: their next frame is microseconds away.
	for size := 0; size < len(b.pending) && len(b.pending) < maxBatch/8; {
		size = len(b.pending)
		b.mu.Unlock()
		runtime.Gosched()
		b.mu.Lock()
	}
	if b.err != nil {
		return nil
	}
	taken := b.pending
	b.pending = spare[:0]
	b.changed.Broadcast()
	return taken
}

// Close drops what is still pending, as a lost connection would.
func (b *batcher) Close() error {
	b.mu.Lock()
	b.err = io.ErrClosedPipe
	b.changed.Broadcast()
	b.mu.Unlock()
	return b.ReadWriteCloser.Close()
}
