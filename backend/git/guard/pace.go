package guard

import (
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/internal/watch"
)

// restingTick is for when events would tell of any change in the folders. It finds the rest, such as a write through a hard link.
const restingTick = 2 * time.Second

// pace says when the guard looks next, so that folders in which nothing happens cost next to nothing.
type pace struct {
	// busy is set when a feed has reported a change, or cannot tell of all.
	busy    atomic.Bool
	noticed chan struct{}
}

// wait returns what ends the pause after a step. With work left over, or no events to rely on, that is one tick.
func (p *pace) wait(unfinished bool) (next <-chan time.Time, noticed <-chan struct{}) {
	if p.busy.Swap(false) || unfinished {
		return time.After(tick), nil
	}
	// On the clock's beat, where the service wakes anyway.
	return time.After(time.Until(time.Now().Truncate(restingTick).Add(restingTick))), p.noticed
}

func (p *pace) subscribe(folder string) feed {
	return &pacedFeed{Feed: watch.Subscribe(folder, nil), pace: p, closed: make(chan struct{})}
}

type pacedFeed struct {
	*watch.Feed
	pace      *pace
	listening sync.Once
	closing   sync.Once
	closed    chan struct{}
}

func (f *pacedFeed) Take() watch.Changes {
	changes := f.Feed.Take()
	if changes.All || len(changes.Paths) > 0 {
		f.pace.busy.Store(true)
	} else { // only now, since listening to a folder that has no events starts a scan
		f.listening.Do(func() { go f.listen() })
	}
	return changes
}

func (f *pacedFeed) listen() {
	for {
		select {
		case <-f.Ready():
		case <-f.closed:
			return
		}
		select {
		case f.pace.noticed <- struct{}{}:
		default:
		}
	}
}

func (f *pacedFeed) Close() {
	f.closing.Do(func() { close(f.closed) })
	f.Feed.Close()
}

// unfinished reports whether the last step has left work for the next.
func (g *Guard) unfinished() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.disk {
		if len(t.queue)+len(t.polled) > 0 {
			return true
		}
	}
	return g.survey == nil || len(g.suspects) > 0
}
