// Package undo takes a sandbox's checkpoints at the right moments, knows which
// changes were its work and which the person's, and undoes the former.
package undo

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// Manager keeps the history of all sandboxes.
type Manager struct {
	Store *checkpoint.Store
	// Exists reports whether the sandbox with that id is still there, so that its last turn is not pruned.
	Exists func(id string) bool
	// Changed is called when a summary has news.
	Changed func()

	mu       sync.Mutex // guards trackers and each one's summary
	trackers map[string]*tracker
}

// Folder is one folder that a sandbox can write to.
type Folder struct {
	Shared string // what the person knows it as
	Source string // the real path of what the sandbox writes to: the same, or a private copy
}

// Subject is a sandbox as it is at the moment.
type Subject struct {
	ID, Name string
	Folders  []Folder
	// Original says that the folders are those of which the sandbox has copies.
	Original bool
	// Filter says what to leave out of a folder, as of now. It may be nil.
	Filter func(shared string) *checkpoint.Filter
	// Refuse says why a folder is not to be scanned now, as when another has taken its path. It may be nil.
	Refuse func(shared string) error
	// Waiver is read whenever there is a Gap. It may be nil.
	Waiver func() Waiver
}

func (s Subject) waiver() Waiver {
	if s.Waiver == nil {
		return Waiver{}
	}
	return s.Waiver()
}

func (s Subject) filter(shared string) *checkpoint.Filter {
	if s.Filter == nil {
		return nil
	}
	return s.Filter(shared)
}

// Sandbox is the history of one sandbox.
type Sandbox struct {
	Subject
	*tracker
	manager *Manager
}

// tracker is what is known of a sandbox's work beyond its checkpoints.
type tracker struct {
	summary   api.History
	following atomic.Pointer[following]
	exposure  exposure

	busy sync.Mutex // guards the rest, and is held for the whole of a checkpoint or an undo
	// followed are the folders that it has now, which need not be those that a call began with.
	followed []Folder
	refolds  int // counts the changes of its folders
	resumed  bool
	removed  bool
	stopped  bool // since the last call began, so those that have yet to end can change nothing
	plans    []*plan
	counted  []checkpoint.Hash // the trees that count was last worked out for
	count    int
	// uncounted says that the summary has yet to get the count of the last step.
	uncounted bool
	// lockedByWork says of each unreadable path whether a sandbox made it so.
	lockedByWork map[string]bool

	agentTurn string // the turn that the agent has started and not ended
	tools     tools
	inTool    bool   // one of them runs
	partway   bool   // the newest work was recorded while it went on
	label     string // of the last command or tool to begin
	hasAgent  bool   // an agent has reported a turn

	stretch   string // the turn that calls make up while no agent reports one
	lastCall  time.Time
	calls     int
	terminals int
	flagged   bool // as flagCalls last wrote it

	// After a checkpoint has failed, the next one covers more than it should.
	missed, missedWork bool
	// The last service ended during a call, and no checkpoint has been taken since.
	unsure bool
}

// Of returns a sandbox's history.
func (m *Manager) Of(subject Subject) Sandbox {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.trackers == nil {
		m.trackers = map[string]*tracker{}
	}
	if m.trackers[subject.ID] == nil {
		m.trackers[subject.ID] = &tracker{}
	}
	// A folder comes before those in it, so that it is restored first.
	subject.Folders = slices.SortedFunc(slices.Values(subject.Folders), func(a, b Folder) int { return strings.Compare(a.Shared, b.Shared) })
	return Sandbox{subject, m.trackers[subject.ID], m}
}

// Summary never waits for a checkpoint.
func (m *Manager) Summary(id string) api.History {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t := m.trackers[id]; t != nil {
		return t.summary
	}
	return api.History{}
}

func (s Sandbox) report(change func(*api.History)) {
	s.manager.mu.Lock()
	before := s.summary
	change(&s.summary)
	news := before != s.summary
	s.manager.mu.Unlock()
	if news {
		s.manager.Changed()
	}
}

// Announce tells clients that the sandbox's changes are worth loading again.
func (s Sandbox) Announce() { s.report(func(h *api.History) { h.Revision++ }) }

// lock takes the sandbox for one operation. Its folders are opened with open.
func (s Sandbox) lock() (unlock func()) {
	s.busy.Lock()
	if !s.resumed {
		if v, err := s.open(); err == nil {
			s.resume(v)
			v.close()
		}
	}
	return func() {
		s.flagCalls()
		s.busy.Unlock()
	}
}

// resume takes up the turn that was under way when the last service ended.
func (s Sandbox) resume(v *view) {
	s.resumed = true
	if s.manager.Store.Flag(s.ID + callFlag) {
		s.flagged, s.unsure, s.missed, s.missedWork = true, true, true, true
	}
	own := v.own(s.ID)
	s.hasAgent = slices.ContainsFunc(own, func(r checkpoint.Record) bool { return r.Kind == api.AtTurnStart })
	if len(own) == 0 {
		return
	}
	switch last := own[len(own)-1]; {
	case last.Turn == "" || last.Kind == api.AtTurnEnd || last.Kind == api.AtStop:
	case !strings.HasPrefix(last.Turn, stretchPrefix):
		if s.agentTurn = last.Turn; s.manager.Store.Flag(s.ID) {
			s.tools.start(inherited)
			s.inTool, s.partway = true, last.Worked
		}
	case last.Kind == api.BeforeStep || last.Kind == api.AfterStep:
		s.stretch, s.lastCall = last.Turn, last.Time
	}
}
