package diskcap

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

// A file's times come from a coarser clock.
const clockSlack = int64(50 * time.Millisecond)

// total is the count as of one survey. Its JSON is a stored format: only add to it.
type total struct {
	Container container
	At        int64 // when that survey began, in nanoseconds
	Writes    writes
	Starts    int64
	Own       map[string]int64
	Deleted   int64
	Used      int64
	// Allowed is what a sandbox that was let run above its cap may take.
	Allowed int64
	// Floors are set while a full disk keeps it paused.
	Floors []int64
	Lines  []line
}

// span is a time in which a process started or ended, in nanoseconds.
type span struct{ from, to int64 }

func (w *Watch) load() {
	if content, err := os.ReadFile(w.subject.File); err == nil && json.Unmarshal(content, &w.total) != nil {
		slog.Warn("a sandbox's growth in shared folders is counted anew", "file", w.subject.File)
		w.total = total{}
	}
	w.attribution.known = map[key]line{}
	for _, one := range w.total.Lines {
		w.attribution.known[one.Key] = one
	}
	w.total.Lines = nil
}

func (w *Watch) save() {
	stored := w.total
	stored.Lines = w.attribution.lines()
	content, err := json.Marshal(stored)
	if err == nil {
		err = atomicfile.WriteUnsynced(w.subject.File, content, 0o600) // waiting for a flooded disk would delay the pause
	}
	if err != nil {
		slog.Warn("a sandbox's disk count is not saved", "error", err)
	}
}

// noteStarts remembers when processes came or went.
func (w *Watch) noteStarts(starts int64) {
	now := time.Now()
	if starts != w.activity.Starts {
		from := w.sampled.UnixNano()
		if last := len(w.spans) - 1; last >= 0 && (w.spans[last].to >= from || last > 1000) {
			w.spans[last].to = now.UnixNano()
		} else {
			w.spans = append(w.spans, span{from, now.UnixNano()})
		}
		w.awake = true
	}
	w.activity.Starts, w.sampled = starts, now
}

// sampleActivity notes whether anything has run. What cannot be seen is taken to be at work.
func (w *Watch) sampleActivity() {
	if !w.total.Container.visible() {
		w.awake = true
		return
	}
	now := w.total.Container.activity()
	w.noteStarts(now.Starts)
	const restingTicks = 5
	if w.awake = w.awake || now.Work != w.activity.Work || now.GuestTicks-w.activity.GuestTicks >= restingTicks; w.awake {
		w.activity = now
	}
}

// takeReported takes what the guest says was written for space that is lost, if that is more. A VM's
// disk takes no more of the computer's when it writes where it has written before.
func (w *Watch) takeReported() (more bool) {
	if w.total.Container.visible() || time.Since(w.asked) < longestPeriod {
		return false
	}
	w.asked = time.Now()
	said, ok := w.subject.Ask(w.ctx)
	if written := said.Written - w.total.Writes.Bytes; ok && written > w.taken {
		w.taken, more = written, true
	}
	return more
}

// count surveys the sandbox, and returns how much it has grown or written since the last time.
// A routine count walks no files if it has done next to nothing.
func (w *Watch) count(ctx context.Context, routine bool, remove []string) (recent int64, err error) {
	skipShared := w.shared.unchanged(w.ctx, w.site.Places) && routine
	began := time.Now()
	w.sampleActivity()
	task := surveyRequest{Site: w.site, Container: w.total.Container, Since: w.total.At - clockSlack, Delete: remove, SkipShared: skipShared}
	if routine && len(w.spans) == 0 {
		task.Unless = &w.total.Writes
	}
	w.awake, w.taken, w.freed = false, 0, 0
	walked := time.Now()
	found, err := task.runAsOwner(ctx)
	if err == nil && !found.Skipped {
		err = w.complete(ctx, &found)
	}
	if w.counted = time.Now(); err != nil {
		return 0, err
	}
	if found.Skipped {
		return 0, nil
	}
	if skipShared {
		found.Entries = w.shared.with(found.Entries)
	} else {
		w.shared.keep(found)
	}
	w.cost = time.Since(began)

	facts, before, wrote := w.gatherEvidence(found), w.total.Used, found.After.since(w.total.Writes).Bytes
	w.attribution.update(found, facts)
	// What ran during the walk may have been missed by it.
	w.spans = slices.DeleteFunc(w.spans, func(s span) bool { return s.to < walked.UnixNano() })
	for i := range w.spans {
		w.spans[i].from = max(w.spans[i].from, began.UnixNano())
	}
	t := &w.total
	t.At, t.Writes, t.Starts, t.Own, t.Deleted = began.UnixNano(), found.After, w.activity.Starts, found.Own, found.Deleted
	t.Used = w.site.Carried + found.Deleted + w.attribution.blamed()
	for _, bytes := range found.Own {
		t.Used += bytes
	}
	w.largest = slices.Concat(found.Largest, w.attribution.items(w.site.Places))
	if found.Deleted >= large {
		w.largest = append(w.largest, api.DiskItem{Kind: api.DiskDeleted, Bytes: found.Deleted})
	}
	if w.site.Carried >= large {
		w.largest = append(w.largest, api.DiskItem{Kind: api.DiskCarried, Bytes: w.site.Carried})
	}
	if t.Used != before {
		w.save()
	}
	return max(t.Used-before, wrote), nil
}

// complete asks the engine and the guest for what the computer cannot see.
func (w *Watch) complete(ctx context.Context, found *survey) error {
	var sizes map[api.DiskKind]int64
	for _, place := range w.site.Places {
		if _, measured := found.Own[place.Inside]; measured || place.Kind != api.DiskRoot && place.Kind != api.DiskHome {
			continue
		}
		if sizes == nil {
			var err error
			if sizes, err = w.subject.Sizes(ctx); err != nil {
				return err
			}
		}
		found.Own[place.Inside] = sizes[place.Kind]
		found.Largest = append(found.Largest, api.DiskItem{Kind: place.Kind, Bytes: sizes[place.Kind]})
	}
	if w.total.Container.visible() {
		w.sampleActivity()
		return nil
	}
	found.Before, found.After = w.total.Writes, w.total.Writes
	if w.paused == "" {
		if said, ok := w.subject.Ask(ctx); ok {
			found.After = writes{Bytes: said.Written, Chars: said.Written}
			w.noteStarts(said.Starts)
		}
	}
	return nil
}

// gatherEvidence collects what shows who wrote since the last survey.
func (w *Watch) gatherEvidence(found survey) evidence {
	inMemory := func(place Place) bool { return w.disks.of[place.Inside] != nil && w.disks.of[place.Inside].inMemory }
	byChars := slices.ContainsFunc(w.site.Places, func(place Place) bool { return place.Kind == api.DiskShared && inMemory(place) })
	amount := func(wrote writes) int64 {
		if byChars {
			return wrote.Chars
		}
		return wrote.Bytes
	}
	wrote, spans := found.After.since(w.total.Writes), slices.Clone(w.spans)
	facts := evidence{wrote: amount(wrote), duringWalk: amount(found.After.since(found.Before)), cancelled: wrote.Cancelled}
	facts.started = func(at int64) bool {
		return slices.ContainsFunc(spans, func(s span) bool { return s.from-clockSlack <= at && at <= s.to })
	}
	for _, place := range w.site.Places {
		// What a copy held at first, the sandbox did not write.
		if before, known := w.total.Own[place.Inside]; (known || place.Kind != api.DiskCopy) && (byChars || !inMemory(place)) {
			facts.ownGrowth += found.Own[place.Inside] - before
		}
	}
	others := w.total.Container.othersWrites()
	for process, now := range others {
		facts.others += amount(now.since(w.others[process]))
	}
	w.others = others
	return facts
}
