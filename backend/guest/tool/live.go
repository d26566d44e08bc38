//go:build unix

package tool

import (
	"sync"
	"time"
)

const (
	liveInterval = 100 * time.Millisecond
	// liveDelay lets a burst gather, and a quick command end, before the first call.
	liveDelay   = 10 * time.Millisecond
	liveBytes   = 8 << 10
	liveSkipped = "\n[...]\n"
)

// liveFeed passes output on at a bounded rate. A slow receiver misses text; it
// never slows the command.
type liveFeed struct {
	deliver func(text string) // nil if nobody listens

	// delivering is held during a call of deliver, and taken before mu.
	delivering sync.Mutex

	mu      sync.Mutex // guards the rest
	pending []byte
	skipped bool        // whether text before pending was dropped
	timer   *time.Timer // set from when a flush is due until it is over
	lastAt  time.Time
	closed  bool
}

func (f *liveFeed) add(text []byte) {
	if f.deliver == nil || len(text) == 0 {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if excess := len(f.pending) + len(text) - liveBytes; excess > 0 {
		f.skipped = true
		if excess >= len(f.pending) {
			text = text[runeStartFrom(text, excess-len(f.pending)):]
			f.pending = f.pending[:0]
		} else {
			f.pending = append(f.pending[:0], f.pending[runeStartFrom(f.pending, excess):]...)
		}
	}
	f.pending = append(f.pending, text...)
	f.schedule()
}

// schedule needs mu.
func (f *liveFeed) schedule() {
	if f.timer == nil && !f.closed && len(f.pending) > 0 {
		f.timer = time.AfterFunc(max(liveDelay, liveInterval-time.Since(f.lastAt)), f.flush)
	}
}

func (f *liveFeed) flush() {
	f.delivering.Lock()
	defer f.delivering.Unlock()

	f.mu.Lock()
	text := string(inUTF8.decode(f.pending))
	if f.skipped {
		text = liveSkipped + text
	}
	f.pending, f.skipped, f.lastAt = f.pending[:0], false, time.Now()
	f.mu.Unlock()

	if text != "" {
		f.deliver(text)
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	f.timer = nil
	f.schedule()
}

// close delivers what is pending. As nothing is added after it, a flush that
// was already due finds nothing to deliver.
func (f *liveFeed) close() {
	f.mu.Lock()
	f.closed = true
	if f.timer != nil {
		f.timer.Stop()
	}
	f.mu.Unlock()
	f.flush()
}
