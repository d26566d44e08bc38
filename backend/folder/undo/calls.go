package undo

import (
	"context"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const (
	// A turn that no agent reports is a stretch of calls. This much quiet ends it.
	stretchPause  = 10 * time.Minute
	stretchPrefix = "calls-"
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

// Call stores what has changed, and notes that a command, a tool or a terminal can change files from now until end is called.
// It fails while there is a Gap.
func (s Sandbox) Call(ctx context.Context, caller Caller, label string) (end func(), err error) {
	if len(s.Folders) == 0 {
		return func() {}, nil
	}
	defer s.lock()()
	count := &s.calls
	if caller == Person {
		count = &s.terminals
	}
	counts := func() bool { return caller == Agent || !s.hasAgent }
	if counts() && !s.working() && time.Since(s.lastCall) > stretchPause {
		s.stretch = ""
	}
	if err := s.check(ctx); err != nil {
		return nil, err
	}
	*count++
	refolds := s.refolds
	if s.stopped = false; counts() {
		s.label = label
	}
	return sync.OnceFunc(func() {
		defer s.lock()()
		if *count--; counts() && !s.stopped {
			if s.lastCall = time.Now(); s.refolds != refolds {
				s.Folders = s.followed
			}
			_, _ = s.take(ctx, afterStep(label, true)) // a failure makes a Gap
		}
	}), nil
}

// afterStep is the checkpoint after a command or a tool.
func afterStep(label string, worked bool) moment {
	return moment{kind: api.AfterStep, label: label, worked: worked, ifChanged: true, effort: checkpoint.Quick}
}

// between is a checkpoint at no end of any work: of the person's saves, or of a command so far.
func (t *tracker) between(effort checkpoint.Effort) moment {
	if t.working() || t.missedWork {
		return moment{kind: api.AfterStep, label: t.label, worked: true, partway: true, ifChanged: true, effort: effort}
	}
	return moment{kind: api.BeforeStep, ifChanged: true, effort: effort}
}

// flagCalls tells the next service, should this one end now, that the folders may hold work that is not recorded.
func (s Sandbox) flagCalls() {
	if open := (s.working() && !s.inTool && !s.stopped || s.missedWork) && !s.removed; open != s.flagged {
		s.flagged = open
		s.manager.Store.SetFlag(s.ID+callFlag, open)
	}
}
