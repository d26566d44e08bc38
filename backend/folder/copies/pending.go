package copies

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const (
	maxCounted     = 200
	maxCountedSize = 256 << 10
	maxDiffs       = 64 << 20
	lineOverhead   = 50 // what a line takes in JSON beyond its text
	refusedChanged = "It has changed since it was listed. Review it again."
)

// List adds the copy's unapplied work to pending. With lines it counts the lines of the first small files.
// An error means that there may be more; it is also among the copy's facts.
func (c Copy) List(ctx context.Context, lines bool, pending *api.Pending) (err error) {
	defer c.lock()()
	s, made, err := c.load()
	facts := api.CopyFacts{Folder: c.Folder, NotSent: append([]api.Unprotected{}, s.NotSent...), Notes: append([]string{}, s.Notes...)}
	defer func() {
		if err != nil {
			facts.Problem = api.AsError(err).Error()
		}
		pending.Copies = append(pending.Copies, facts)
	}()
	if !made {
		return err
	}
	want := wantCounted
	if !lines {
		want = nil
	}
	if err := c.Remote().catchUp(ctx, s, want); err != nil {
		return err
	}
	r, err := c.review(ctx, s)
	if err != nil {
		return err
	}
	ignored, counted := r.work.IgnoredBetween(r.base, r.now), 0
	for _, it := range r.items {
		described := api.PendingChange{Change: r.describe(it.Change), Hash: seal(it.Change), Conflict: it.conflict, Refusal: it.refusal}
		described.Ignored, described.Merges = ignored(it.Change), it.merged.Kind == checkpoint.File
		described.Built = described.Ignored && (it.New.Kind == checkpoint.Dir ||
			path.Dir(it.Path) != "." && ignored(checkpoint.Change{Path: path.Dir(it.Path), New: top(r.now)}))
		if lines && !described.Ignored && counted < maxCounted && described.Type == api.EntryFile &&
			max(it.Old.Size, it.New.Size) <= maxCountedSize {
			diff, _ := checkpoint.Diff(c.Folder, it.Change, r.work, r.work) // whoever opens it is told
			described.Lines, counted = diff.Lines, counted+1
		}
		pending.Changes = append(pending.Changes, described)
	}
	repositories := r.repositories()
	if r.close(); r.away != nil {
		facts.Problem = api.AsError(r.away).Error()
	}
	if r.err != nil {
		return r.err
	}
	work, err := c.git().gitWork(ctx, s, r.now, repositories)
	for _, w := range work {
		for _, t := range w.tips {
			pending.Commits = append(pending.Commits, t.PendingCommits)
		}
	}
	return err
}

func (r *review) describe(c checkpoint.Change) api.Change {
	described := c.Describe(r.Folder)
	var target strings.Builder
	if c.New.Kind == checkpoint.Link && !described.Risky && r.work.Read(c.New, &target) == nil &&
		(path.IsAbs(target.String()) || !filepath.IsLocal(path.Join(path.Dir(c.Path), target.String()))) {
		described.Risky, described.Risk = true, "This link leads out of the folder, and programs on your computer follow it."
	}
	return described
}

// seal names a change: its start by a hash, and its end in full, so that the version can be found again.
func seal(c checkpoint.Change) string {
	for _, entry := range []*checkpoint.Entry{&c.Old, &c.New} {
		if entry.Kind == checkpoint.Dir {
			*entry = checkpoint.Entry{Kind: checkpoint.Dir} // what it holds is listed apart
		}
	}
	return fmt.Sprintf("%.6x-%d-%o-%d-%s", sha256.Sum256(fmt.Append(nil, c.Path, c.Old)), c.New.Kind, c.New.Mode, c.New.Size, c.New.Hash)
}

// unseal reads the end of a change out of its seal.
func unseal(sealed string) (version checkpoint.Entry, sound bool) {
	var hash string
	_, end, _ := strings.Cut(sealed, "-")
	_, err := fmt.Sscanf(end, "%d-%o-%d-%s", &version.Kind, &version.Mode, &version.Size, &hash)
	sound = err == nil && version.Hash.UnmarshalText([]byte(hash)) == nil
	return version, sound
}

// reviewed returns a pending change as the person saw it, even if the agent has since written to the file again.
func (r *review) reviewed(file api.Reviewed) (seen item, found bool) {
	at, found := slices.BinarySearchFunc(r.items, checkpoint.Unspell(file.Path), func(it item, path string) int {
		return checkpoint.ComparePaths(it.Path, path)
	})
	if !found {
		return seen, false
	}
	if seen = r.items[at]; seal(seen.Change) == file.Hash {
		return seen, true
	}
	version, sound := unseal(file.Hash)
	then := checkpoint.Change{Path: seen.Path, Old: seen.Old, New: version}
	if !sound || seal(then) != file.Hash ||
		then.New.Kind != checkpoint.File || seen.New.Kind != checkpoint.File || r.work.Read(then.New, io.Discard) != nil {
		return seen, false
	}
	return r.classify(then), true
}

// GiveUp stops those changes from being pending, as long as they stay as they were listed, and counts them.
func (c Copy) GiveUp(ctx context.Context, files []api.Reviewed) (count int, err error) {
	defer c.lock()()
	s, err := c.made()
	if err != nil {
		return 0, err
	}
	r, err := c.review(ctx, s)
	if err != nil {
		return 0, err
	}
	defer r.close()
	for _, file := range files {
		if _, found := r.reviewed(file); found {
			s.Known, count = append(s.Known, mark(file.Hash)), count+1
		}
	}
	return count, c.save(s)
}

// Diffs adds to shown those of the copy's changes, line by line, as they were listed.
func (c Copy) Diffs(ctx context.Context, files []api.Reviewed, shown *api.Diffs) error {
	defer c.lock()()
	s, _, err := c.load()
	if err == nil {
		err = c.Remote().catchUp(ctx, s, wantListed(files, checkpoint.MaxDiffSize, true))
	}
	if err != nil {
		return err
	}
	r, err := c.review(ctx, s)
	if err != nil {
		return err
	}
	defer r.close()
	room := maxDiffs
	for _, file := range files {
		it, found := r.reviewed(file)
		if !found {
			return api.Errorf(api.CodeNotFound, "%.200q has changed since it was listed.", file.Path).Then("List the changes again.")
		}
		if room < 0 {
			shown.More++
			continue
		}
		diff, err := checkpoint.Diff(c.Folder, it.Change, r.work, r.work)
		if err == nil && len(files) == 1 && max(diff.OldSize, diff.NewSize) <= checkpoint.MaxDiffSize { // a remote's larger file is not here
			err = r.work.AddSides(&diff, it.Change)
		}
		if err != nil && c.isRemote() && r.neverApplied(it.Change) != "" {
			diff.Note, err = it.refusal, nil // so it was never fetched
		}
		if err != nil {
			return err
		}
		described := r.describe(it.Change)
		if diff.Risky, diff.Risk = described.Risky, described.Risk; diff.Type == api.EntryGit || diff.Unprotected {
			diff.Note = it.refusal
		}
		shown.Diffs = append(shown.Diffs, diff)
		for _, hunk := range diff.Hunks {
			for _, line := range hunk.Lines {
				room -= len(line.Text) + lineOverhead
			}
		}
	}
	return nil
}
