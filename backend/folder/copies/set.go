package copies

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/internal/subpath"
)

// Set is the copies of one sandbox.
type Set struct {
	Copies []Copy
	// Originals is the history of the folders of this computer that they are applied to.
	Originals undo.Sandbox
}

// Nest tells a copy of the sandbox's other folders, and of the globs, which are also read from each folder above it.
func (s *Subject) Nest(folders []api.Folder, hides func(path string) bool) {
	style := subpath.Windows // the folders may be another computer's
	if strings.HasPrefix(s.Folder, "/") {
		style = subpath.Slash
	}
	prefixes := []string{""}
	for _, other := range folders {
		if relative, _ := style.Cut(s.Folder, other.Path); relative != "" {
			s.Nested = append(s.Nested, relative)
		}
		if relative, _ := style.Cut(other.Path, s.Folder); relative != "" {
			prefixes = append(prefixes, relative+"/")
		}
	}
	if hides != nil {
		s.Hidden = func(path string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return hides(prefix + path) })
		}
	}
}

// Has reports whether one of them is of that folder.
func (s Set) Has(folder string) bool {
	return slices.ContainsFunc(s.Copies, func(c Copy) bool { return c.Folder == folder })
}

func (s Set) check(folders []string) error {
	for _, folder := range folders {
		if !s.Has(folder) {
			return api.Errorf(api.CodeNotFound, "The sandbox %s has no copy of %.300q.", s.Originals.Name, folder).
				Then("See its folders with `paddock ls`.")
		}
	}
	return nil
}

func byFolder(files []api.Reviewed) (grouped map[string][]api.Reviewed, folders []string) {
	grouped = map[string][]api.Reviewed{}
	for _, file := range files {
		grouped[file.Folder] = append(grouped[file.Folder], file)
	}
	return grouped, slices.Collect(maps.Keys(grouped))
}

// Pending lists the work that waits in them.
func (s Set) Pending(ctx context.Context, lines bool) (api.Pending, error) {
	pending := api.Pending{Changes: []api.PendingChange{}, Commits: []api.PendingCommits{}, Copies: []api.CopyFacts{}}
	for _, c := range s.Copies {
		_ = c.List(ctx, lines, &pending) // it is among the copy's facts, and must not hide the others' work
	}
	return pending, ctx.Err()
}

// Diffs shows pending changes line by line, as they were listed.
func (s Set) Diffs(ctx context.Context, files []api.Reviewed) (api.Diffs, error) {
	shown := api.Diffs{Diffs: []api.Diff{}}
	grouped, folders := byFolder(files)
	err := s.check(folders)
	for _, c := range s.Copies {
		if err == nil && len(grouped[c.Folder]) > 0 {
			err = c.Diffs(ctx, grouped[c.Folder], &shown)
		}
	}
	return shown, err
}

// Apply brings work back, behind a checkpoint. What lies on a server must have been fetched with Bring.
func (s Set) Apply(ctx context.Context, request api.Apply) (api.Applied, error) {
	applied := api.Applied{Files: []api.AppliedFile{}, Branches: []api.PendingCommits{}}
	files, folders := byFolder(request.Files)
	tips := map[string][]string{}
	for _, commits := range request.Commits {
		tips[commits.Folder] = append(tips[commits.Folder], commits.Tip)
	}
	dropped, more := byFolder(request.Drop)
	folders = slices.AppendSeq(append(folders, more...), maps.Keys(tips))
	if err := s.check(folders); err != nil || len(folders) == 0 {
		return applied, err
	}
	for _, c := range s.Copies {
		if c.hasArrived() && slices.Contains(folders, c.Folder) {
			return applied, c.errElsewhere()
		}
	}
	var inBranches []api.AppliedFile
	// First, so that no file comes both as an edit and in a branch. A repository that is yet to be made follows its files.
	for _, c := range s.Copies {
		results, err := c.git().fetchTips(ctx, tips[c.Folder], true)
		applied.Branches = append(applied.Branches, results...)
		tips[c.Folder] = slices.DeleteFunc(tips[c.Folder], func(tip string) bool {
			at := slices.IndexFunc(results, func(result api.PendingCommits) bool { return result.Tip == tip })
			if at >= 0 {
				results = slices.Delete(results, at, at+1) // another repository may have the same commit
			}
			return at >= 0
		})
		if err == nil && request.SkipCommitted {
			var left []api.AppliedFile
			files[c.Folder], left, err = c.leaveToBranches(ctx, files[c.Folder])
			inBranches = append(inBranches, left...)
		}
		if err != nil {
			return applied, err
		}
	}
	err := s.Originals.Apply(ctx, folders, func(first string, checkpointed time.Time) error {
		applied.Before = first
		for _, c := range s.Copies {
			if len(files[c.Folder]) == 0 {
				continue
			}
			results, err := c.Apply(ctx, files[c.Folder], checkpointed)
			if applied.Files = append(applied.Files, results...); err != nil {
				return err
			}
		}
		return nil
	})
	applied.Files = append(applied.Files, inBranches...)
	// Outside that turn, which would take in what the person edits while a large pack is made.
	for _, c := range s.Copies {
		if err == nil && len(tips[c.Folder]) > 0 {
			var results []api.PendingCommits
			results, err = c.Fetch(ctx, tips[c.Folder])
			applied.Branches = append(applied.Branches, results...)
		}
		if err == nil && len(dropped[c.Folder]) > 0 {
			var count int
			count, err = c.GiveUp(ctx, dropped[c.Folder])
			applied.Dropped += count
		}
	}
	return applied, err
}

// WithApplies adds to a sandbox's checkpoints those from before its applies, and sorts them newest first.
func (s Set) WithApplies(list []api.Checkpoint) ([]api.Checkpoint, error) {
	original, err := s.Originals.Checkpoints()
	for _, taken := range original {
		if taken.Sandbox == s.Originals.Name && (taken.Kind == api.BeforeApply || taken.Kind == api.BeforeUndo) &&
			!slices.ContainsFunc(list, func(c api.Checkpoint) bool { return c.ID == taken.ID }) {
			list = append(list, taken)
		}
	}
	slices.SortStableFunc(list, func(a, b api.Checkpoint) int { return b.Time.Compare(a.Time) })
	return list, err
}

// Undo carries out a plan, if it is one of Originals's. Where that takes an apply back, the work is pending again.
func (s Set) Undo(ctx context.Context, request api.Undo) (undone api.Undone, ofOriginals bool, err error) {
	since, folders, ofOriginals := s.Originals.Planned(request.Plan)
	if !ofOriginals {
		return undone, false, nil
	}
	rewind := func() (err error) {
		for _, c := range s.Copies {
			if slices.Contains(folders, c.Folder) {
				failure := c.Rewind(since) // the others are rewound regardless
				err = cmp.Or(err, failure)
			}
		}
		return err
	}
	// First, or a kill would leave work that is neither in the original folder nor pending.
	// Again, since a listing meanwhile moves the base on.
	if err := rewind(); err != nil {
		return undone, true, err
	}
	undone, err = s.Originals.Undo(ctx, request)
	rewound := rewind() // also after an undo that failed halfway
	return undone, true, cmp.Or(err, rewound)
}
