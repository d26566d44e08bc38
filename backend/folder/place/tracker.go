package place

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"paddock/backend/internal/watch"
)

// recheckEvery is how often a path is looked at once its folder has left, as no event comes from there any more.
const recheckEvery = time.Second

// Move is a folder that has left its path.
type Move struct {
	Path string
	// To is where it is now, if that is known.
	To string
	// Deleted is set if it is known to be gone for good, and Replaced if another folder has its path.
	Deleted, Replaced bool
}

// Tracker follows the folders that one sandbox runs on. The zero Tracker follows none.
type Tracker struct {
	mu         sync.Mutex
	identities map[string]string
	held       map[string]*os.File
	stop       context.CancelFunc
}

// Follow takes the folders' identities by path, in place of those before. It calls changed
// soon after one has left its path, and then again each second, until ctx ends or Stop.
func (t *Tracker) Follow(ctx context.Context, identities map[string]string, changed func()) {
	ctx, stop := context.WithCancel(ctx)
	held := map[string]*os.File{}
	for path, identity := range identities {
		if folder := hold(path); folder != nil && !Left(path, identity) {
			held[path] = folder
		} else if folder != nil {
			folder.Close()
		}
		go follow(ctx, path, identity, changed)
	}
	t.replace(identities, held, stop)
}

// Stop lets go of the folders.
func (t *Tracker) Stop() { t.replace(nil, nil, nil) }

func (t *Tracker) replace(identities map[string]string, held map[string]*os.File, stop context.CancelFunc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stop != nil {
		t.stop()
	}
	for _, folder := range t.held {
		folder.Close()
	}
	t.identities, t.held, t.stop = identities, held, stop
}

func follow(ctx context.Context, path, identity string, changed func()) {
	feed := watch.Subscribe(path, func(string) bool { return false })
	defer feed.Close()
	for !feed.Moved() && !Left(path, identity) {
		select {
		case <-feed.Ready():
			feed.Noticed() // only so that no paths pile up
		case <-ctx.Done():
			return
		}
	}
	for ctx.Err() == nil {
		if Left(path, identity) {
			changed()
		}
		select {
		case <-time.After(recheckEvery):
		case <-ctx.Done():
		}
	}
}

// Moves lists the folders that are not at their paths now. While there are none, it costs microseconds.
func (t *Tracker) Moves() (moves []Move) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(t.identities)) {
		identity := t.identities[path]
		if !Left(path, identity) {
			continue
		}
		move := Move{Path: path, Replaced: IdentityAt(path) != ""}
		if folder := t.held[path]; folder != nil {
			move.To, move.Deleted = whereIs(folder)
		}
		if !move.Deleted && (move.To == "" || IdentityAt(move.To) != identity) {
			move.To = Search(path, identity)
		}
		moves = append(moves, move)
	}
	return moves
}
