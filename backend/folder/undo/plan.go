package undo

import (
	"context"
	"fmt"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const keptPlans = 4

// plan is an undo as it was listed.
type plan struct {
	id     string
	from   origin
	exact  bool // it goes back to from's checkpoint, whoever made the changes
	chosen choice
	steps  map[string][]step   // by shared folder
	locked map[string][]string // likewise: what must be made readable first
	opens  []api.UndoStep      // what needs nothing more than that
}

// workOut lists the steps for the folders as they were just scanned.
func (s Sandbox) workOut(ctx context.Context, v *view, p *plan) error {
	folders := slices.DeleteFunc(slices.Clone(v.folders), func(f *folder) bool {
		if p.exact {
			_, held := f.find(p.from.record.ID)
			return !held
		}
		return !slices.ContainsFunc(f.records, p.from.hasWork)
	})
	p.steps, p.locked = map[string][]step{}, map[string][]string{}
	for _, f := range folders {
		err := s.unlock(ctx, f, p)
		if err != nil {
			return err
		}
		var steps []step
		if record, _ := f.find(p.from.record.ID); p.exact {
			steps, err = f.stepsTo(record.Tree)
		} else {
			steps, err = f.stepsBack(p.from)
		}
		if err != nil {
			return err
		}
		base, _ := f.base(p.from)
		p.steps[f.shared] = f.refine(steps, base, p.chosen, folders)
		p.locked[f.shared] = p.toUnlock(f, p.steps[f.shared])
	}
	for _, f := range v.folders {
		p.opens = append(p.opens, p.onlyUnlocked(f)...)
	}
	return nil
}

// Plan lists what an undo would touch.
func (s Sandbox) Plan(ctx context.Context, scope api.UndoScope) (api.UndoPlan, error) {
	if scope.Since != "" && scope.To != "" {
		return api.UndoPlan{}, api.Errorf(api.CodeInvalid, "An undo goes back either since a checkpoint or to one.").
			Then("Give only one of the two.")
	}
	if len(s.Folders) == 0 {
		return api.UndoPlan{}, errReadOnly(s.Name)
	}
	defer s.lock()()
	if _, err := s.recordKilledApply(ctx); err != nil {
		return api.UndoPlan{}, err
	}
	v, err := s.open()
	if err != nil {
		return api.UndoPlan{}, err
	}
	defer v.close()
	p := &plan{id: newID(), exact: scope.To != "", chosen: choose(scope.Paths)}
	for _, f := range v.folders {
		f.opened = f.UnlockTop()
		defer func() { f.Relock(f.opened) }()
	}
	partial, err := s.look(ctx, v)
	if err == nil {
		p.from, err = s.origin(v, scope.Since+scope.To)
	}
	if err == nil {
		err = s.workOut(ctx, v, p)
	}
	if err == nil {
		err = s.checkChoice(v, p)
	}
	if err != nil {
		return api.UndoPlan{}, err
	}
	s.plans = append(slices.Delete(s.plans, 0, max(0, len(s.plans)+1-keptPlans)), p)

	listed := api.UndoPlan{ID: p.id, Since: v.since(p.from), Steps: append([]api.UndoStep{}, p.opens...)}
	for _, f := range v.folders {
		var rows []api.UndoStep
		for _, step := range p.steps[f.shared] {
			if !step.implied {
				rows = append(rows, step.describe(f.shared))
			}
		}
		listed.Steps = append(listed.Steps, f.summed(rows)...)
	}
	if listed.Notes = s.notes(v, p, listed.Steps); partial != nil {
		listed.Notes = append(listed.Notes, partial.Error())
	}
	return listed, nil
}

// checkChoice refuses a path that is not there, and never was: it is mistyped.
func (s Sandbox) checkChoice(v *view, p *plan) error {
	known := func(f *folder, file api.FileRef) bool {
		planned := hasStep(p.steps[f.shared], file.Path)
		base, _ := f.base(p.from)
		before, _ := f.Lookup(base, file.Path)
		now, _ := f.Lookup(f.now.Tree, file.Path)
		return (file.Folder == "" || file.Folder == f.shared) &&
			(planned || file.Path == "." || before.Kind != checkpoint.None || now.Kind != checkpoint.None)
	}
	for file := range p.chosen {
		if !slices.ContainsFunc(v.folders, func(f *folder) bool { return known(f, file) }) {
			return api.Errorf(api.CodeNotFound, "There is no %.200q to undo.", file.Path).
				Then("Give a path as `paddock changes %s` lists it.", s.Name)
		}
	}
	return nil
}

func (s Sandbox) notes(v *view, p *plan, listed []api.UndoStep) []string {
	notes := []string{}
	add := func(applies bool, format string, args ...any) {
		if note := fmt.Sprintf(format, args...); applies && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	acts := slices.ContainsFunc(listed, func(step api.UndoStep) bool {
		return step.Status == api.UndoReady || step.Status == api.UndoConflict
	})
	add(p.exact && acts, "This also reverts what you have changed yourself since that checkpoint.")
	add(!p.exact && acts, "What you saved while a command was running cannot be told from that command's changes.")
	for _, f := range v.folders {
		add(slices.ContainsFunc(p.steps[f.shared], func(s step) bool { return s.Old.Kind == checkpoint.Unreadable }),
			"Make what cannot be read yours and readable (if sudo made it: %s), and then undo since checkpoint %s.", reclaim, p.from.record.ID)
		if p.exact {
			_, held := f.find(p.from.record.ID)
			add(!held, "That checkpoint does not hold %s, which stays as it is.", f.shared)
			continue
		}
		add(slices.ContainsFunc(p.steps[f.shared], func(s step) bool { return s.partial }),
			"A file that you edited between two pieces of work goes back to your version, and no further.")
		for _, record := range f.records {
			add(acts && record.Unfinished && p.from.hasWork(record),
				"The turn was interrupted or is still going on, so edits that you made since may be in this list.")
			if acts && record.Worked && record.Time.After(p.from.record.Time) && !slices.Contains(p.from.sandboxes, record.SandboxID) {
				add(true, "The sandbox %s has worked in %s too. What both did at the same time cannot be told apart.", record.Sandbox, f.shared)
			}
		}
	}
	if !p.exact && len(p.chosen) == 0 {
		others := p.otherChanges(v)
		add(others > 0, "Other changes stay (%d): they were made while the sandbox was not at work, or their checkpoints are gone. "+
			"To revert those too, go back to checkpoint %s.", others, p.from.record.ID)
	}
	return notes
}

// otherChanges counts the paths that differ from the plan's start, and that it has no step for.
func (p *plan) otherChanges(v *view) (count int) {
	for _, span := range v.spans(p.from, "") {
		changes, _ := span.Compare(span.before, span.after) // working out the steps reports it
		for _, change := range checkpoint.Listed(changes) {
			if !hasStep(p.steps[span.shared], change.Path) && !span.leavesTo(v.folders, change.Path) {
				count++
			}
		}
	}
	return count
}
