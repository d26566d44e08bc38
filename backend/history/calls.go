package history

import (
	"context"
	"slices"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/checkpoint"
)

const (
	// A turn that no agent reports is a stretch of calls. This much quiet ends it.
	stretchPause  = 10 * time.Minute
	stretchPrefix = "calls-"
	// Up to this many files, each call has a checkpoint on both sides. Above,
	// calls that follow each other within lingerTime share theirs.
	cheapScan        = 2000
	cheapWatchedScan = 50_000
	lingerTime       = 2 * time.Second
	// A watch misses some rare writes, so its word counts only this long after a scan.
	trustTime = 2 * time.Second
	watchLife = time.Minute
	// Ends the name of the flag that says that calls may have changed more than is recorded.
	callFlag = "-call"
)

// Caller says whose a call is.
type Caller int

// The callers.
const (
	// Agent is a tool call, or a command in a sandbox that has no agent of its own.
	Agent Caller = iota
	// Person is a terminal or a command of the person's. It counts as the sandbox's
	// work only until an agent reports a turn there.
	Person
)

// lookout spares calls the scans that would find nothing.
type lookout struct {
	*checkpoint.Watch
	folders        []Folder
	began, scanned time.Time
	sufficed       bool // at the last scan; it may have run out during a long call since
}

// Call notes that a command, a tool or a terminal can change files from now until end is called.
// A checkpoint that fails does not stop it, and shows in the summary.
func (s Sandbox) Call(ctx context.Context, caller Caller, label string) (end func()) {
	if len(s.Folders) == 0 {
		return func() {}
	}
	defer s.lock()()
	count := &s.calls
	if caller == Person {
		count = &s.terminals
	}
	counts := func() bool { return caller == Agent || !s.hasAgent }
	if counts() {
		if !s.working() {
			if time.Since(s.lastCall) > stretchPause {
				s.stretch = ""
			}
			s.takeIfTouched(ctx, moment{kind: api.BeforeStep})
		}
		s.stopLingering()
	}
	*count++
	s.stopped = false
	return sync.OnceFunc(func() {
		defer s.lock()()
		if *count--; counts() {
			s.endCall(ctx, label)
		}
	})
}

func (s Sandbox) endCall(ctx context.Context, label string) {
	record := func() {
		s.stopLingering()
		s.takeIfTouched(ctx, moment{kind: api.AfterStep, label: label, worked: true, unfinished: s.inTool})
	}
	if s.lastCall = time.Now(); s.entries <= cheapScan || s.entries <= cheapWatchedScan && s.lookout.sufficed {
		record()
		return
	}
	s.stopLingering()
	var timer *time.Timer
	timer = time.AfterFunc(lingerTime, func() {
		defer s.lock()()
		if s.linger == timer {
			record()
		}
	})
	s.linger = timer
}

func (s Sandbox) takeIfTouched(ctx context.Context, at moment) {
	l := &s.lookout
	if s.keeper.Watch != nil && (time.Since(l.began) >= watchLife || !slices.Equal(l.folders, s.Folders)) {
		l.Close()
		*l = lookout{Watch: s.keeper.Watch(), folders: s.Folders, began: time.Now()}
		time.AfterFunc(watchLife, l.Close)
	}
	if !l.Touched() && !s.missed && time.Since(l.scanned) < trustTime {
		return
	}
	if at.ifChanged = true; l.Works() {
		at.watch = l.Watch
	}
	_, _ = s.take(ctx, at)
	l.scanned, l.sufficed = time.Now(), l.Works()
}

// flagCalls tells the next service, should this one end now, that the folders may hold work that is not recorded.
func (s Sandbox) flagCalls() {
	if open := (s.working() && !s.inTool && !s.stopped || s.missedWork) && !s.removed; open != s.flagged {
		s.flagged = open
		s.keeper.Store.SetFlag(s.ID+callFlag, open)
	}
}
