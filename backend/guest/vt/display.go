package vt

import (
	"sync"
	"time"

	"paddock/backend/api"
)

const (
	// A program waits for a viewer that has this much output still to take,
	maxUnseen = 128 << 10
	// but no longer than this. Then the viewer is left behind, and later gets a redraw.
	viewerTimeout = 500 * time.Millisecond
	fullReset     = "\x1bc"
)

// Display is what a terminal shows, and passes its output on to the viewers.
type Display struct {
	answer func(string)

	mu      sync.Mutex // guards all below, and the viewers' fields
	screen  *Screen
	viewers map[*Viewer]bool
}

// Viewer is one reader of a Display.
type Viewer struct {
	unseen []byte
	behind bool
	// Each holds one signal: that unseen has grown, and that it was taken.
	grown, taken chan struct{}
}

// Grown receives when there is more for the viewer to take.
func (v *Viewer) Grown() <-chan struct{} { return v.grown }

// NewDisplay returns a display that calls answer, while it has no viewer, with the replies that one would type.
func NewDisplay(size api.Size, answer func(string)) *Display {
	return &Display{answer: answer, screen: New(int(size.Cols), int(size.Rows)), viewers: map[*Viewer]bool{}}
}

func signal(news chan struct{}) {
	select {
	case news <- struct{}{}:
	default:
	}
}

// Write is for one caller at a time.
func (d *Display) Write(output []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for v := range d.viewers {
		d.waitFor(v)
	}
	if d.screen.Answer = nil; len(d.viewers) == 0 {
		d.screen.Answer = d.answer
	}
	for v := range d.viewers {
		if !v.behind {
			v.unseen = append(v.unseen, output...)
		}
		signal(v.grown)
	}
	return d.screen.Write(output)
}

// waitFor lets go of the lock while a viewer has too much to take.
func (d *Display) waitFor(v *Viewer) {
	for len(v.unseen) >= maxUnseen {
		d.mu.Unlock()
		late := false
		select {
		case <-v.taken:
		case <-time.After(viewerTimeout):
			late = true
		}
		if d.mu.Lock(); late {
			v.unseen, v.behind = nil, true
		}
	}
}

// Resize changes the screen's size.
func (d *Display) Resize(size api.Size) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.screen.Resize(int(size.Cols), int(size.Rows))
}

// Join adds a viewer. One that is there before the program needs no redraw.
func (d *Display) Join(redraw bool) *Viewer {
	d.mu.Lock()
	defer d.mu.Unlock()
	v := &Viewer{grown: make(chan struct{}, 1), taken: make(chan struct{}, 1)}
	if d.viewers[v] = true; redraw {
		v.unseen = d.screen.Redraw()
	}
	return v
}

// Leave removes a viewer.
func (d *Display) Leave(v *Viewer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.viewers, v)
	v.unseen = nil
	signal(v.taken)
}

// Take returns what a viewer has not seen.
func (d *Display) Take(v *Viewer) (output []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if output = v.unseen; v.behind {
		output = append([]byte(fullReset), d.screen.Redraw()...)
	}
	v.unseen, v.behind = nil, false
	signal(v.taken)
	return output
}
