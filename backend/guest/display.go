//go:build unix

package guest

import (
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/guest/vt"
)

const (
	// A program waits for a viewer that has this much output still to take,
	maxUnseen = 128 << 10
	// but no longer than this. Then the viewer is left behind, and later gets a redraw.
	viewerPatience = 500 * time.Millisecond
	fullReset      = "\x1bc"
)

// display is what a terminal shows, and passes its output on to the viewers.
type display struct {
	answer func(string)

	mu      sync.Mutex // guards all below, and the viewers' fields
	screen  *vt.Screen
	viewers map[*viewer]bool
}

type viewer struct {
	unseen []byte
	behind bool
	// Each holds one signal: that unseen has grown, and that it was taken.
	grown, taken chan struct{}
}

// newDisplay returns a display that calls answer, while it has no viewer, with the replies that one would type.
func newDisplay(size api.Size, answer func(string)) *display {
	return &display{answer: answer, screen: vt.New(int(size.Cols), int(size.Rows)), viewers: map[*viewer]bool{}}
}

func nudge(news chan struct{}) {
	select {
	case news <- struct{}{}:
	default:
	}
}

// Write is for one caller at a time.
func (d *display) Write(output []byte) (int, error) {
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
		nudge(v.grown)
	}
	return d.screen.Write(output)
}

// waitFor lets go of the lock while a viewer has too much to take.
func (d *display) waitFor(v *viewer) {
	for len(v.unseen) >= maxUnseen {
		d.mu.Unlock()
		late := false
		select {
		case <-v.taken:
		case <-time.After(viewerPatience):
			late = true
		}
		if d.mu.Lock(); late {
			v.unseen, v.behind = nil, true
		}
	}
}

func (d *display) resize(size api.Size) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.screen.Resize(int(size.Cols), int(size.Rows))
}

// join adds a viewer. One that is there before the program needs no redraw.
func (d *display) join(redraw bool) *viewer {
	d.mu.Lock()
	defer d.mu.Unlock()
	v := &viewer{grown: make(chan struct{}, 1), taken: make(chan struct{}, 1)}
	if d.viewers[v] = true; redraw {
		v.unseen = d.screen.Redraw()
	}
	return v
}

func (d *display) leave(v *viewer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.viewers, v)
	v.unseen = nil
	nudge(v.taken)
}

// take returns what a viewer has not seen.
func (d *display) take(v *viewer) (output []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if output = v.unseen; v.behind {
		output = append([]byte(fullReset), d.screen.Redraw()...)
	}
	v.unseen, v.behind = nil, false
	nudge(v.taken)
	return output
}
