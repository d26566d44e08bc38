package undo

import (
	"context"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// A change is stored this long after it is heard of, which lets a burst share one checkpoint.
const saveDelay = 700 * time.Millisecond

// following is the watch on the folders of a sandbox that runs.
type following struct {
	ctx     context.Context
	stop    func()
	news    chan struct{}
	exposed func(context.Context, Gap)
}

func (f *following) wake() {
	if f != nil {
		select {
		case f.news <- struct{}{}:
		default:
		}
	}
}

// Follow stores each change to the folders soon after it is made, until Unfollow, Stop or Retire. A second call does nothing.
// While there is a Gap it runs exposed, whose context ends when that is closed, waived or has changed.
func (s Sandbox) Follow(ctx context.Context, exposed func(context.Context, Gap)) {
	defer s.lock()()
	if s.followed = s.Folders; s.following.Load() != nil || s.removed || len(s.Folders) == 0 {
		return
	}
	f := &following{news: make(chan struct{}, 1), exposed: exposed}
	var cancel context.CancelFunc
	f.ctx, cancel = context.WithCancel(ctx)
	var stops []func()
	for _, folder := range s.Folders {
		stops = append(stops, s.manager.Store.Follow(folder.Source, s.filter(folder.Shared), f.wake))
	}
	f.stop = func() {
		cancel()
		for _, stop := range stops {
			stop()
		}
	}
	s.following.Store(f)
	f.wake() // for what has changed while no service ran
	go s.saveChanges(f)
}

// Unfollow ends the watch, and with it a checkpoint that nobody waits for.
func (s Sandbox) Unfollow() {
	if f := s.following.Swap(nil); f != nil {
		f.stop()
	}
	s.updateGap(func(e *exposure) { e.failureWaived = false })
}

func (s Sandbox) saveChanges(f *following) {
	for rest := saveDelay; ; {
		select {
		case <-f.news:
		case <-f.ctx.Done():
			return
		}
		select {
		case <-time.After(rest):
		case <-f.ctx.Done():
			return
		}
		began := time.Now()
		if rest = saveDelay; s.save(f) != nil {
			rest = max(2*time.Second, 4*time.Since(began))
			f.wake()
		}
	}
}

// save takes a checkpoint that nobody waits for, and does the counting that steps leave out.
func (s Sandbox) save(f *following) error {
	defer s.lock()()
	if f.ctx.Err() != nil {
		return nil
	}
	select {
	case <-f.news:
	default:
	}
	_, err := s.take(f.ctx, s.between(checkpoint.Background))
	if s.uncounted {
		if v, err := s.open(); err == nil {
			for _, f := range v.folders {
				if len(f.records) > 0 {
					f.now.Tree = f.records[len(f.records)-1].Tree // which has just been taken
				}
			}
			s.recount(v)
			v.close()
		}
	}
	return err
}

func (s Sandbox) recount(v *view) {
	changed := s.countChanges(v)
	s.uncounted = false
	s.report(func(h *api.History) { h.Changed = changed })
}
