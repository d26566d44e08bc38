package undo

import (
	"maps"
	"path"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/internal/subpath"
)

var omissions = map[api.Omission]string{
	api.OmitHidden:     "it is hidden",
	api.OmitLarge:      "it is too large",
	api.OmitIgnored:    "it is a tool's cache, or a dependency folder of which the sandbox has its own",
	api.OmitUnreadable: "its permissions keep Paddock from reading it",
	api.OmitSpecial:    "it is a socket, a pipe or a device",
}

// refine keeps the steps back to the tree base that are chosen, and marks those that cannot or need not be taken.
func (f *folder) refine(steps []step, base checkpoint.Hash, chosen choice, others []*folder) []step {
	var kept []step
	arrived := arrivals(steps)
	inGit, deliberate := f.isGitFolder(), maps.Clone(chosen)
	delete(deliberate, api.FileRef{Path: "."}) // "all else" never means commits
	ignored, wholeLost, wholeRefs := f.IgnoredBetween(base, f.now.Tree), false, ""
	if inGit {
		wholeLost, wholeRefs = f.HistoryLost(top(base), top(f.now.Tree)), f.RefsSummary(top(base), top(f.now.Tree))
	}
	for _, s := range slices.Backward(steps) {
		above := len(kept) > 0 && subpath.Slash.Within(s.Path, kept[len(kept)-1].Path)
		isGit := checkpoint.IsGit(s.Path)
		appears := s.Old.Kind != checkpoint.Dir && s.New.Kind == checkpoint.Dir
		vanishes := s.Old.Kind == checkpoint.Dir && s.New.Kind == checkpoint.None
		made := checkpoint.Change{Path: s.Path, Old: s.New, New: s.Old}
		switch {
		case !made.Worth() || f.leavesTo(others, s.Path):
			continue
		case len(chosen) > 0 && !chosen.covers(f.shared, s.Path) && (!above || !appears && !vanishes):
			continue
		case vanishes && !isGit && !above && s.Old.Hash != (checkpoint.Hash{}):
			continue // what is left in it stays
		case s.Old.Omitted():
			s.status, s.reason = api.UndoBlocked, "No checkpoint holds what is there now: "+omissions[s.Old.Kind.Omission()]+"."
		case s.New.Omitted():
			s.status, s.reason = api.UndoBlocked, "No checkpoint holds what was there: "+omissions[s.New.Kind.Omission()]+"."
			if now, found := arrived[unheld{path.Base(s.Path), s.New}]; found {
				s.reason += " It may have been moved to " + checkpoint.Spell(now) + ", which stays."
			}
		case isGit && !chosen.names(f.shared, s.Path) && !s.lost && !f.gitIsGone(s.New, s.Old),
			inGit && !wholeLost && !deliberate.covers(f.shared, s.Path):
			s.status, s.reason = api.UndoOptional, "Commits and branches are undone only when you choose this."
		}
		if s.ignored, s.refs = !inGit && ignored(made), wholeRefs; isGit {
			s.refs = f.RefsSummary(made.Old, made.New)
		}
		s.implied = above && s.status == api.UndoReady && (vanishes || appears && s.Old.Kind == checkpoint.None)
		kept = append(kept, s)
	}
	if slices.Reverse(kept); inGit {
		together(kept)
	}
	return kept
}

// unheld is as much as is known of a file or a folder that no checkpoint holds.
type unheld struct {
	name string
	checkpoint.Entry
}

// arrivals finds what has appeared and is not held. If its like is missing elsewhere, it was
// probably moved, and the person must not take the folder that undo leaves for rubbish.
func arrivals(steps []step) map[unheld]string {
	found := map[unheld]string{}
	for _, s := range steps {
		if s.Old.Omitted() && s.New.Kind == checkpoint.None {
			found[unheld{path.Base(s.Path), s.Old}] = s.Path
		}
	}
	return found
}
