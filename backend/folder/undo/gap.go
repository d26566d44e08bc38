package undo

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// Gap is what a sandbox could destroy and no checkpoint holds. The zero Gap is none.
type Gap struct {
	// Failure is why the last checkpoint was not stored.
	Failure *api.Error
	// Unreadable are the person's files and folders that Paddock may not read, by their full paths.
	Unreadable []string
}

// Waiver is what the person has let a sandbox change although it could not be brought back.
type Waiver struct {
	Everything bool
	Unreadable []string
}

func (g Gap) exists() bool { return g.Failure != nil || len(g.Unreadable) > 0 }

// Cause says what is not stored and why, and how to fix that.
func (g Gap) Cause() *api.Error {
	if g.Failure != nil {
		return g.Failure
	}
	what := fmt.Sprintf("%q", g.Unreadable[0])
	if len(g.Unreadable) > 1 {
		what += fmt.Sprintf(" and %d more", len(g.Unreadable)-1)
	}
	return api.Errorf(api.CodeConflict, "No checkpoint holds %s: Paddock may not read it, or it lies over 200 folders deep.", what).
		Then("Make it readable, move it, or hide it with --hide.")
}

// exposure has a lock of its own, so that an answer to a card never waits for a scan.
type exposure struct {
	mu sync.Mutex
	// found is the gap at the last checkpoint, and open what is left of it after the waivers.
	found, open   Gap
	failureWaived bool // until a checkpoint succeeds, or the sandbox stops
	pathsWaived   []string
	// While exposed runs, withdraw ends its context, and over is closed after its last return.
	withdraw context.CancelFunc
	over     chan struct{}
}

// updateGap makes a change, and then starts or ends the call of exposed as that requires.
func (s Sandbox) updateGap(change func(*exposure)) {
	e, f := &s.exposure, s.following.Load()
	e.mu.Lock()
	defer e.mu.Unlock()
	change(e)
	var open Gap
	if f != nil && e.found.exists() {
		open = e.unwaived(s.waiver())
	}
	var text string
	if e.open = open; open.exists() {
		text = open.Cause().Error()
	}
	s.report(func(h *api.History) {
		if h.Unprotected != text && e.withdraw != nil {
			e.withdraw()
		}
		h.Unprotected = text
	})
	if open.exists() && e.over == nil {
		e.over = make(chan struct{})
		go e.expose(s.tracker)
	}
}

func (e *exposure) unwaived(waiver Waiver) (open Gap) {
	if waiver.Everything {
		return open
	}
	if !e.failureWaived {
		open.Failure = e.found.Failure
	}
	waived := map[string]bool{}
	for _, path := range slices.Concat(waiver.Unreadable, e.pathsWaived) {
		waived[path] = true
	}
	open.Unreadable = slices.DeleteFunc(slices.Clone(e.found.Unreadable), func(path string) bool { return waived[path] })
	return open
}

func (e *exposure) expose(t *tracker) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for f := t.following.Load(); f != nil && f.ctx.Err() == nil && e.open.exists(); f = t.following.Load() {
		ctx, withdraw := context.WithCancel(f.ctx)
		gap := e.open
		e.withdraw = withdraw
		e.mu.Unlock()
		f.exposed(ctx, gap)
		<-ctx.Done()
		withdraw()
		e.mu.Lock()
	}
	close(e.over)
	e.withdraw, e.over = nil, nil
}

// Waive lets the sandbox go on in spite of that Gap. Call it with none after the Subject's Waiver has changed.
func (s Sandbox) Waive(gap Gap) {
	s.updateGap(func(e *exposure) {
		e.failureWaived, e.pathsWaived = e.failureWaived || gap.Failure != nil, append(e.pathsWaived, gap.Unreadable...)
	})
}

// Exposed is the refusal to let the sandbox write while it has a Gap, or nil. It does not look at the folders.
func (s Sandbox) Exposed() error {
	s.exposure.mu.Lock()
	gap := s.exposure.open
	s.exposure.mu.Unlock()
	if !gap.exists() {
		return nil
	}
	cause := gap.Cause()
	return api.Errorf(api.CodeUnprotected, "Nothing runs in %s for now, since it could not be undone. %s", s.Name, cause.Message).
		Then("%s Or let it go on regardless: answer its card (`paddock approvals`), or run `paddock set %s --unprotected`.", cause.Next, s.Name)
}

// Check stores what has changed, and then says what Exposed does.
func (s Sandbox) Check(ctx context.Context) error {
	defer s.lock()()
	return s.check(ctx)
}

func (s Sandbox) check(ctx context.Context) error {
	_, _ = s.take(ctx, s.between(checkpoint.Quick)) // a failure makes a Gap
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.Exposed()
}

// AwaitProtection returns once there is no Gap, and exposed has returned.
func (s Sandbox) AwaitProtection(ctx context.Context) error {
	s.exposure.mu.Lock()
	over := s.exposure.over
	s.exposure.mu.Unlock()
	if over != nil {
		select {
		case <-over:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// unreadable lists what the folders' scans could not read, but for what a sandbox's work has made so: the version before that is held.
func (s Sandbox) unreadable(v *view) (paths []string) {
	known := s.lockedByWork
	s.lockedByWork = map[string]bool{}
	for _, f := range v.folders {
		for _, relative := range f.now.Unreadable {
			path := filepath.Join(f.shared, filepath.FromSlash(relative))
			byWork, met := known[path]
			if !met {
				byWork = f.lockedByWork(relative)
			}
			if s.lockedByWork[path] = byWork; !byWork {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// lockedByWork finds the checkpoint at which a path became unreadable.
func (f *folder) lockedByWork(relative string) bool {
	locked := func(tree checkpoint.Hash) bool {
		entry, _ := f.Lookup(tree, relative) // a damaged checkpoint proves nothing
		return entry.Kind == checkpoint.Unreadable
	}
	for _, record := range slices.Backward(f.records) {
		switch {
		case !locked(record.Tree):
			return false
		case record.Worked && !locked(record.From):
			return true
		}
	}
	return false
}
