package undo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const reclaim = "`sudo chown -R $(id -u):$(id -g) .` in the sandbox"

// Undo takes a checkpoint, and then those steps of a plan that are still as they were listed.
func (s Sandbox) Undo(ctx context.Context, request api.Undo) (api.Undone, error) {
	defer s.lock()()
	at := slices.IndexFunc(s.plans, func(p *plan) bool { return p.id == request.Plan })
	if at < 0 {
		return api.Undone{}, api.Errorf(api.CodeNotFound, "That list is out of date, so nothing was undone.").Then("Start the undo again.")
	}
	p := s.plans[at]
	v, err := s.open()
	if err != nil {
		return api.Undone{}, err
	}
	defer v.close()
	if _, err := s.origin(v, p.from.record.ID); err != nil {
		return api.Undone{}, err
	}
	for _, f := range v.folders {
		base, _ := f.base(p.from)
		f.opened = f.UnlockTop()
		for _, path := range p.locked[f.shared] {
			f.Unlock(path, base)
		}
	}
	before, err := s.takeIn(ctx, v, s.interim(api.BeforeUndo, ""))
	for shared, steps := range p.steps {
		// A folder that has no steps may fail.
		if len(steps) > 0 && !slices.Contains(before.Folders, shared) {
			if err == nil {
				err = api.Errorf(api.CodeConflict, "%s is shared no more.", shared).Then("Start the undo again.")
			}
			failure := *api.AsError(err)
			failure.Message = "Nothing was undone. " + failure.Message
			return api.Undone{}, &failure
		}
	}
	s.plans = slices.Delete(s.plans, at, at+1)
	s.stretch = ""

	// From here on it does not depend on its caller: half an undo serves no one.
	ctx = context.WithoutCancel(ctx)
	undone := api.Undone{Before: before.ID, Done: append([]api.UndoStep{}, p.opens...), Kept: []api.UndoStep{}}
	overwrite := choose(request.Overwrite)
	err = nil
	for _, f := range v.folders {
		if err == nil {
			var here api.Undone
			err = f.carryOut(ctx, p.steps[f.shared], overwrite, &here)
			undone.Done, undone.Kept = append(undone.Done, f.summed(here.Done)...), append(undone.Kept, f.summed(here.Kept)...)
		}
	}
	_, _ = s.takeIn(ctx, v, moment{kind: api.AfterUndo}) // a failure shows in the summary
	return undone, err
}

func (f *folder) carryOut(ctx context.Context, steps []step, overwrite choice, undone *api.Undone) error {
	var changes []checkpoint.Change
	var tried []step
	for _, s := range steps {
		now, err := f.Lookup(f.now.Tree, s.Path)
		switch {
		case err != nil:
			return err
		case checkpoint.Alike(s.Path, now, s.New):
			continue
		case s.status != api.UndoReady && (s.status != api.UndoConflict || !overwrite.covers(f.shared, s.Path)):
		case !checkpoint.Alike(s.Path, now, s.Old):
			s.status, s.reason = api.UndoConflict, sentence(checkpoint.ErrChanged)
		default:
			s.Old, s.status, s.reason = now, api.UndoReady, ""
			changes, tried = append(changes, s.Change), append(tried, s)
			continue
		}
		undone.Kept = append(undone.Kept, s.describe(f.shared))
	}
	kept, err := f.Restore(ctx, changes, f.Folder)
	if err != nil {
		return err
	}
	// What fails inside a .git fails that .git.
	for path, why := range kept {
		if at := strings.Index("/"+path, "/.git/"); at >= 0 && kept[path[:at+len(".git")]] == nil {
			kept[path[:at+len(".git")]] = errors.New("only a part of it was restored; of " + checkpoint.Spell(path) + ", " + cause(why))
		}
	}
	for _, s := range tried {
		switch why := kept[s.Path]; {
		case why == nil && !s.implied:
			undone.Done = append(undone.Done, s.describe(f.shared))
		case why != nil && (!s.implied || !errors.Is(why, checkpoint.ErrNotEmpty)):
			if s.status, s.reason = api.UndoBlocked, sentence(why); errors.Is(why, checkpoint.ErrChanged) {
				s.status = api.UndoConflict
			} else if errors.Is(why, fs.ErrPermission) {
				s.reason += " If sudo took its folder, run " + reclaim + ", and undo again."
			}
			undone.Kept = append(undone.Kept, s.describe(f.shared))
		}
	}
	return nil
}

// cause leaves out the call and the temporary name that the system's errors carry.
func cause(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "the system refused: " + failure.Err.Error()
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return "the system refused: " + failure.Err.Error()
	}
	return strings.TrimSuffix(err.Error(), ".")
}

func sentence(err error) string {
	text := cause(err)
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
