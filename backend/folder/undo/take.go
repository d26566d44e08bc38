package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const maxLabel = 200

// moment says what checkpoint to take.
type moment struct {
	kind  api.CheckpointKind
	label string
	// worked says that what has changed since the sandbox's last checkpoint is its work,
	// and unfinished that the end of that work was not seen.
	worked, unfinished bool
	// partway says that the work goes on.
	partway   bool
	ifChanged bool
	effort    checkpoint.Effort
	// joining are the sources of the folders that the sandbox has yet to see.
	joining []string
}

// interim is a checkpoint that may fall into the middle of some work.
func (t *tracker) interim(kind api.CheckpointKind, label string) moment {
	return moment{kind: kind, label: label, worked: t.working(), unfinished: t.inTool}
}

func newID() string {
	var id [4]byte
	_, _ = rand.Read(id[:]) // it cannot fail
	return hex.EncodeToString(id[:])
}

func shorten(label string) string {
	words := []rune(strings.Join(strings.Fields(label[:min(len(label), 8*maxLabel)]), " "))
	if len(words) > maxLabel {
		return string(words[:maxLabel-1]) + "…"
	}
	return string(words)
}

// take takes a checkpoint. The caller holds s.busy.
func (s Sandbox) take(ctx context.Context, at moment) (taken api.Checkpoint, err error) {
	if len(s.Folders) == 0 || s.removed {
		return taken, nil
	}
	v, err := s.open()
	if err != nil {
		s.noteOutcome(at, err, nil)
		return taken, err
	}
	defer v.close()
	return s.takeIn(ctx, v, at)
}

// takeIn leaves in the view the folders that were recorded, each with its tree.
func (s Sandbox) takeIn(ctx context.Context, v *view, at moment) (taken api.Checkpoint, err error) {
	defer func() { s.noteOutcome(at, err, s.unreadable(v)) }()
	v.effort = at.effort
	err = s.scan(ctx, v)
	if slices.ContainsFunc(v.folders, func(f *folder) bool { return f.now.Deferred }) {
		s.following.Load().wake()
	}
	if at.ifChanged && !s.cutShort(at) && !slices.ContainsFunc(v.folders, func(f *folder) bool { return f.moved(s.ID) }) {
		return taken, err
	}
	id, when := newID(), v.nextTime()
	v.folders = slices.DeleteFunc(v.folders, func(f *folder) bool {
		record := s.draft(f, at)
		record.ID, record.Time = id, when
		_, failure := f.Add(record)
		f.records = f.Records()
		err = cmp.Or(err, failure)
		return failure != nil
	})
	if taken, _ = v.describe(id); taken.ID != "" {
		if at.kind != api.BeforeUndo { // which is about to need an old checkpoint
			s.prune(v)
		}
		// Counting costs all that the turn has changed, which a step must not.
		if f := s.following.Load(); f != nil && at.ifChanged && at.effort != checkpoint.Thorough {
			s.uncounted = true
			f.wake()
		} else {
			s.recount(v)
		}
		s.Announce()
		s.partway = at.partway
	}
	return taken, err
}

// cutShort reports whether work that was recorded in part has had no end, which is worth a record although nothing has changed since.
func (t *tracker) cutShort(at moment) bool { return at.unfinished && t.partway }

// draft is the record that a folder, just scanned, would get.
func (s Sandbox) draft(f *folder, at moment) checkpoint.Record {
	record := checkpoint.Record{
		Kind: at.kind, Label: shorten(at.label), Sandbox: s.Name, SandboxID: s.ID, Tree: f.now.Tree, Files: f.now.Files, Mode: f.now.Mode,
	}
	// What a failed checkpoint left over is not the work of a turn that only begins.
	worked := (at.worked || s.missedWork && at.kind != api.AtTurnStart) && !slices.Contains(at.joining, f.Path)
	switch last, found := f.last(s.ID); {
	case at.kind == api.AfterUndo:
		record.From = last.Tree
	case found && worked && (last.Tree != record.Tree || f.topWasLocked() || s.cutShort(at)):
		record.Worked, record.From, record.Unfinished = true, last.Tree, at.unfinished || s.missed
		record.GitOnly, record.Unsure = !f.topWasLocked() && !f.changesFiles(record), s.unsure
		if s.agentTurn == "" && s.stretch == "" {
			s.stretch = stretchPrefix + newID()
		}
	}
	record.Turn = cmp.Or(s.agentTurn, s.stretch)
	return record
}

func (s Sandbox) noteOutcome(at moment, err error, unreadable []string) {
	if at.effort == checkpoint.Background && errors.Is(err, context.Canceled) {
		return // the checkpoint of the stop follows
	}
	if err == nil && !at.partway {
		s.partway = false
	}
	s.missed = err != nil
	s.missedWork, s.unsure = s.missed && (s.missedWork || at.worked), s.missed && s.unsure
	if errors.Is(err, context.Canceled) {
		return
	}
	s.report(func(h *api.History) {
		if h.Problem = ""; err != nil {
			h.Problem = api.AsError(err).Error()
		}
	})
	s.updateGap(func(e *exposure) {
		e.found, e.failureWaived = Gap{Unreadable: unreadable}, e.failureWaived && err != nil
		if err != nil {
			e.found.Failure = api.AsError(err)
		}
	})
}

// nextTime is now, unless the clock has been set back: time orders the records.
func (v *view) nextTime() time.Time {
	next := time.Now().UTC()
	for _, f := range v.folders {
		if count := len(f.records); count > 0 && !next.After(f.records[count-1].Time) {
			next = f.records[count-1].Time.Add(time.Microsecond)
		}
	}
	return next
}

func (s Sandbox) prune(v *view) {
	for _, f := range v.folders {
		if f.Crowded() {
			if err := s.pruneFolder(f); err != nil {
				slog.Warn("checkpoints were not pruned", "error", err)
			}
		}
	}
}

// pruneFolder spares, for each sandbox on the folder, all that undoing its last turn or its last undo needs.
func (s Sandbox) pruneFolder(f *folder) error {
	alone := &view{folders: []*folder{{Folder: f.Folder, records: f.Records()}}}
	spared, seen := map[string]bool{}, map[string]bool{}
	for _, record := range f.Records() {
		id := record.SandboxID
		if seen[id] {
			continue
		}
		if seen[id] = true; !s.manager.Exists(id) {
			continue
		}
		own, from, undo := alone.own(id), alone.lastTurn(id), ""
		for _, r := range own {
			if spared[r.ID] = from.hasWork(r); r.Kind == api.BeforeUndo {
				undo = r.ID
			}
		}
		spared[from.record.ID], spared[undo], spared[own[len(own)-1].ID] = true, true, true
	}
	err := f.Prune(func(r checkpoint.Record) bool { return spared[r.ID] })
	f.records = f.Records()
	return err
}
