package undo

import (
	"cmp"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/internal/subpath"
)

// origin is where a list of changes, or an undo, starts from.
type origin struct {
	record    checkpoint.Record // zero if there is none
	from      time.Time         // the work from this time on counts; zero if none does
	sandboxes []string          // whose work counts
}

func (o origin) hasWork(r checkpoint.Record) bool {
	return r.Worked && !o.from.IsZero() && !r.Time.Before(o.from) && slices.Contains(o.sandboxes, r.SandboxID)
}

func (v *view) since(o origin) *api.Checkpoint {
	if described, found := v.describe(o.record.ID); found {
		return &described
	}
	return nil
}

// origin resolves a checkpoint's id, or with none finds the last turn.
func (s Sandbox) origin(v *view, id string) (origin, error) {
	if id == "" {
		return v.lastTurn(s.ID), nil
	}
	for _, f := range v.folders {
		if record, found := f.find(id); found {
			return origin{record, record.Time.Add(1), []string{s.ID, record.SandboxID}}, nil
		}
	}
	return origin{}, api.Errorf(api.CodeNotFound, "There is no checkpoint %.40q; it may have been pruned.", id).
		Then("List them with `paddock checkpoints %s`.", s.Name)
}

// lastTurn finds the start of the last turn that changed a file or a branch. One that only
// stirred git, which writes even when it is asked a question, counts if there is no other.
func (v *view) lastTurn(sandbox string) origin {
	var last, lastWithGit checkpoint.Record
	for _, f := range v.folders {
		for _, record := range slices.Backward(f.records) {
			if record.SandboxID != sandbox || !record.Worked {
				continue
			}
			if record.Time.After(lastWithGit.Time) {
				lastWithGit = record
			}
			if record.Time.After(last.Time) && !record.GitOnly {
				last = record
			}
		}
	}
	found, turn := origin{sandboxes: []string{sandbox}}, cmp.Or(last.Turn, lastWithGit.Turn)
	for _, record := range v.own(sandbox) {
		switch {
		case turn == "":
			if record.Kind == api.AtStart || record.Kind == api.OnDemand || record.Kind == api.AtTurnStart || found.record.ID == "" {
				found.record = record
			}
		case record.Turn != turn:
			found.record = record
		case record.Kind == api.AtTurnStart:
			found.record = record
			fallthrough
		default:
			found.from = record.Time
			return found
		}
	}
	return found
}

func (f *folder) changesFiles(work checkpoint.Record) bool {
	changes, err := f.Compare(work.From, work.Tree)
	return err != nil || !f.isGitFolder() && slices.ContainsFunc(changes, func(c checkpoint.Change) bool {
		return c.Worth() && (!checkpoint.IsGit(c.Path) || f.gitIsGone(c.Old, c.New) || f.movesBranches(c))
	})
}

func (f *folder) movesBranches(git checkpoint.Change) bool {
	inner, err := f.Inside(git)
	return err != nil || slices.ContainsFunc(inner, func(c checkpoint.Change) bool {
		name := c.Path[len(git.Path)+1:]
		return name == "HEAD" || name == "packed-refs" || name == "refs/stash" || subpath.Slash.Within("refs/heads", name)
	})
}

// gitIsGone reports whether a .git that was there is there no more, or has lost its history.
func (f *folder) gitIsGone(was, is checkpoint.Entry) bool {
	return was.Kind != checkpoint.None && is.Kind == checkpoint.None || f.HistoryLost(was, is)
}

// base is the folder's tree at an origin. A folder that was shared later starts at its first checkpoint.
func (f *folder) base(o origin) (checkpoint.Hash, bool) {
	if record, found := f.find(o.record.ID); found {
		return record.Tree, true
	}
	for _, record := range f.records {
		if record.Time.After(o.record.Time) && slices.Contains(o.sandboxes, record.SandboxID) {
			if record.Worked {
				return record.From, true
			}
			return record.Tree, true
		}
	}
	return checkpoint.Hash{}, false
}
