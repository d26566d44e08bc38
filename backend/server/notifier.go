package server

import (
	"slices"
	"sync"

	"paddock/backend/api"
)

// Notifier wakes the clients that follow the event stream. Its zero value is ready.
type Notifier struct {
	mu       sync.Mutex // guards all below
	watchers []*watcher
	quit     *api.QuitResult
}

type watcher struct {
	kind string
	wake chan struct{} // holds one, so that many changes make one event
}

// Changed tells every watcher that the state is new. It never blocks.
func (n *Notifier) Changed() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, w := range n.watchers {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// Quit tells every watcher that the service ends on purpose.
func (n *Notifier) Quit(result api.QuitResult) {
	n.mu.Lock()
	n.quit = &result
	n.mu.Unlock()
	n.Changed()
}

// quitResult is nil until Quit.
func (n *Notifier) quitResult() *api.QuitResult {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.quit
}

// Watchers lists the kinds of the clients that watch.
func (n *Notifier) Watchers() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	kinds := []string{}
	for _, w := range n.watchers {
		kinds = append(kinds, w.kind)
	}
	return kinds
}

func (n *Notifier) watch(kind string) (wake <-chan struct{}, leave func()) {
	w := &watcher{kind: kind, wake: make(chan struct{}, 1)}
	n.mu.Lock()
	n.watchers = append(n.watchers, w)
	n.mu.Unlock()
	n.Changed()
	return w.wake, func() {
		n.mu.Lock()
		n.watchers = slices.DeleteFunc(n.watchers, func(other *watcher) bool { return other == w })
		n.mu.Unlock()
		n.Changed()
	}
}
