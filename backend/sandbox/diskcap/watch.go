package diskcap

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

const (
	// The free space is read this often: the sooner, the less room is left.
	shortestPeriod, beat, longestPeriod = 10 * time.Millisecond, 100 * time.Millisecond, time.Second
	// The rate, in bytes a second, that the period allows for.
	fastestWriter = 4 * quantity.GB
	// Counting for the meter's sake takes at most one part in this many of the time.
	countCostRatio = 50
)

// Cause is why a sandbox is paused.
type Cause string

// The causes.
const (
	AtCap    Cause = "cap"
	DiskFull Cause = "full"
	// Unprotected is not the Watch's own finding: see Subject.Exposed.
	Unprotected Cause = "unprotected"
)

// Subject is a running sandbox, as a Watch needs it.
type Subject struct {
	// Cap is 0 if there is none.
	Cap int64
	// File keeps the count for the next service.
	File string
	// Started is true if its container has only just started, and Paused if that is paused already.
	Started, Paused bool

	Locate func(context.Context) (Site, error)
	// Sizes asks the engine about the root layer and the home, and Ask the guest. Both serve only where the computer cannot see.
	Sizes func(context.Context) (map[api.DiskKind]int64, error)
	Ask   func(context.Context) (ReportedUsage, bool)
	// Exposed is true while it must stay paused, as no checkpoint holds what it could destroy.
	Exposed func() bool
	// Pause pauses or resumes it.
	Pause func(ctx context.Context, pause bool) error
	// Changed is told of a new Status, and of the one before.
	Changed func(before, now Status)
}

// Status is what a Watch knows.
type Status struct {
	Used int64
	// Paused is empty while the sandbox runs. Free is what was left of the disk then.
	Paused Cause
	Free   int64
	// Problem says why the sandbox cannot be measured or paused just now.
	Problem string
}

// Watch follows one sandbox.
type Watch struct {
	status atomic.Pointer[Status]
	ctx    context.Context
	cancel context.CancelFunc
	began  time.Time

	mu          sync.Mutex // guards all below, and is held while the sandbox is counted, paused or resumed
	subject     Subject
	site        Site
	disks       disks
	total       total
	attribution attribution
	shared      sharedCount
	largest     []api.DiskItem
	others      map[string]writes
	paused      Cause
	problem     error
	// grown is what it has taken since it was last let run.
	grown int64
	// unheldUntil is when it may next be held for a count.
	unheldUntil time.Time

	activity activity
	sampled  time.Time
	asked    time.Time
	// Since the last count: whether anything ran inside, when processes started, and how the free space moved.
	awake        bool
	spans        []span
	taken, freed int64
	counted      time.Time
	cost         time.Duration
}

// New reads what is known of a sandbox so far.
func New(ctx context.Context, subject Subject) *Watch {
	w := &Watch{subject: subject, began: time.Now()}
	w.ctx, w.cancel = context.WithCancel(ctx)
	w.load()
	if subject.Paused {
		if w.paused = AtCap; len(w.total.Floors) > 0 {
			w.paused = DiskFull
		} else if subject.Exposed() {
			w.paused = Unprotected
		}
	} else if subject.Started {
		w.allow()
	}
	w.status.Store(&Status{Used: w.total.Used, Paused: w.paused})
	return w
}

// Run watches until ctx ends or the Watch is closed.
func (w *Watch) Run() {
	for period := beat; ; period = w.step() {
		// On the clock's beat, so that all watches wake the service once.
		select {
		case <-time.After(time.Until(time.Now().Truncate(period).Add(period))):
		case <-w.ctx.Done():
			return
		}
	}
}

// Close ends the watch, and leaves the sandbox as it is.
func (w *Watch) Close() {
	if w != nil {
		w.cancel()
		w.mu.Lock()
		defer w.mu.Unlock() // it waits for a pause that is under way
	}
}

// Status is zero for a nil Watch.
func (w *Watch) Status() Status {
	if w == nil {
		return Status{}
	}
	return *w.status.Load()
}

func (w *Watch) publish() {
	before := w.Status()
	now := Status{Used: w.total.Used, Paused: w.paused}
	if w.paused == DiskFull {
		now.Free = w.disks.leastFree() / quantity.MB * quantity.MB
	}
	if w.problem != nil {
		now.Problem = api.AsError(w.problem).Error()
	}
	if now != before && w.ctx.Err() == nil {
		w.status.Store(&now)
		w.subject.Changed(before, now)
	}
}

// locate finds the sandbox, once.
func (w *Watch) locate() (err error) {
	if w.site.Places != nil {
		return nil
	}
	site, err := w.subject.Locate(w.ctx)
	if err != nil {
		return err
	}
	w.site, w.disks, w.awake = site, disksOf(site), true
	t := &w.total
	if found := containerOf(site.First); w.subject.Started || t.At == 0 || found != t.Container {
		t.Container, t.At, t.Writes, t.Starts = found, w.began.UnixNano(), writes{}, 0
	}
	w.activity.Starts, w.sampled, w.others = t.Starts, time.Unix(0, t.At), t.Container.othersWrites()
	if w.paused == DiskFull && len(t.Floors) == len(w.disks.all) {
		for i, floor := range t.Floors {
			w.disks.all[i].floor = floor
		}
	} else {
		t.Floors = nil
	}
	return nil
}

// limit is the use at which the sandbox is paused.
func (w *Watch) limit() int64 {
	if w.subject.Cap == 0 {
		return math.MaxInt64
	}
	return max(w.subject.Cap, w.total.Allowed)
}

// poll reads the free space, and returns what was taken of it since the last time.
func (w *Watch) poll() int64 {
	taken, freed := w.disks.poll()
	w.taken, w.freed = w.taken+taken, w.freed+freed
	return taken
}

// step looks at the free space, counts if that gives reason to, and says when to look again.
func (w *Watch) step() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ctx.Err() != nil {
		return longestPeriod
	}
	defer w.publish()
	if err := w.locate(); err != nil {
		w.problem = err
		return 2 * longestPeriod
	}
	taken := w.poll()
	room := min(w.capRoom(), w.disks.room())
	period := periodFor(room)
	urgent := w.taken > 0 && room <= 0
	if w.paused != "" {
		period, urgent = longestPeriod, w.freed >= quantity.MB && time.Since(w.counted) >= 5*w.cost
	} else if urgent || taken >= quantity.MB || time.Since(w.sampled) >= min(2*time.Second, 5*max(beat, period)) {
		if w.sampleActivity(); !w.awake {
			w.taken, urgent = 0, false
			w.disks.makeRoom()
		} else if w.takeReported() {
			urgent = urgent || w.capRoom() <= 0
		}
	}
	rest, moved := time.Since(w.counted), w.taken+w.freed
	due := moved > 0 && (w.awake || w.paused != "") && rest >= countCostRatio*w.cost &&
		(rest >= 10*time.Second || moved >= quantity.MB && rest >= time.Second)
	// Even when it is urgent, counting leaves half of the time to others, unless the sandbox stands still for it.
	urgent = urgent && (rest >= max(beat, w.cost) || w.capRoom() <= 0 && w.mayHold())
	if forced := w.counted.IsZero() || urgent || w.problem != nil && rest >= 2*time.Second; forced || due {
		w.problem = w.enforce(!forced && w.paused == "", nil)
		return min(beat, periodFor(w.capRoom()))
	}
	return period
}
