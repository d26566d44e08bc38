package undo

import (
	"cmp"
	"context"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// killedApply labels the record of what an apply wrote before its service ended.
const killedApply = "an interrupted apply"

// Apply takes a checkpoint, and records what write then does as a turn of its own, so that
// it can be undone. It does not call write unless the checkpoint holds all the needed folders.
// Write must note what it changes with Intend. An apply that follows a killed one goes on with that,
// so first is then the checkpoint before both.
func (s Sandbox) Apply(ctx context.Context, needed []string, write func(first string, checkpointed time.Time) error) error {
	defer s.lock()()
	s.endTurn()
	defer s.endTurn()
	first, err := s.recordKilledApply(ctx)
	if err != nil {
		return err
	}
	before, err := s.take(ctx, moment{kind: api.BeforeApply})
	if err != nil && slices.ContainsFunc(needed, func(folder string) bool { return !slices.Contains(before.Folders, folder) }) {
		failure := *api.AsError(err)
		failure.Message = "Nothing was applied. " + failure.Message
		return &failure
	}
	err = write(cmp.Or(first, before.ID), before.Time)
	if v, failure := s.open(); failure == nil {
		defer v.close()
		// If this one fails, the apply counts as killed.
		_, _ = s.takeIn(context.WithoutCancel(ctx), v, moment{kind: api.AfterStep, label: "apply", worked: true, ifChanged: true})
		for _, f := range v.folders {
			f.DropIntent(before.Time)
		}
	}
	return err
}

// recordKilledApply records what the last apply wrote, if its end is not recorded. Else that would count as the person's.
// It returns the checkpoint before the applies that were killed in a row up to now.
func (s Sandbox) recordKilledApply(ctx context.Context) (first string, err error) {
	v, err := s.open()
	if err != nil {
		return "", err
	}
	defer v.close()
	record := checkpoint.Record{ID: newID(), Time: v.nextTime(), Kind: api.AfterStep, Label: killedApply, Turn: stretchPrefix + newID()}
	for _, f := range v.folders {
		if err := s.recordWritten(ctx, f, record); err != nil {
			return "", err
		}
	}
	killed := false
	for _, record := range slices.Backward(v.own(s.ID)) {
		switch {
		case record.Kind == api.AfterStep && record.Label == killedApply:
			killed = true
		case record.Kind != api.BeforeApply:
			return first, nil
		case killed:
			first, killed = record.ID, false
		}
	}
	return first, nil
}

func (s Sandbox) recordWritten(ctx context.Context, f *folder, record checkpoint.Record) error {
	before, _ := f.last(s.ID)
	if before.Kind != api.BeforeApply {
		return nil
	}
	intent, err := f.Intent(before.Time)
	if len(intent) == 0 {
		return err
	}
	now, err := f.Scan(ctx, s.filter(f.shared))
	if err != nil || now.Missing {
		return err
	}
	if record.Tree, record.Files, err = f.Written(intent, before.Tree, now.Tree); err != nil {
		return err
	}
	record.Sandbox, record.SandboxID, record.Mode, record.Worked, record.From = s.Name, s.ID, before.Mode, true, before.Tree
	if _, err := f.Add(record); err != nil {
		return err
	}
	f.records = f.Records()
	f.DropIntent(before.Time)
	s.Announce()
	return nil
}

// Planned returns the time that a plan goes back to and the folders that it has steps in, if the plan is one of this sandbox's.
func (s Sandbox) Planned(id string) (since time.Time, folders []string, found bool) {
	defer s.lock()()
	at := slices.IndexFunc(s.plans, func(p *plan) bool { return p.id == id })
	if at < 0 {
		return since, nil, false
	}
	for folder, steps := range s.plans[at].steps {
		if len(steps) > 0 {
			folders = append(folders, folder)
		}
	}
	return s.plans[at].from.record.Time, folders, true
}
