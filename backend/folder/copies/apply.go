package copies

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// An undo of one of this many applies makes its work pending again.
const keptApplies = 20

func baseBefore(apply time.Time) string { return fmt.Sprint("before-", apply.UnixNano()) }

// Apply writes those changes to the computer's folder, of which a checkpoint was taken at that time.
// It replaces and deletes only what is still as it was sent, and may be killed at any moment.
func (c Copy) Apply(ctx context.Context, files []api.Reviewed, checkpointed time.Time) ([]api.AppliedFile, error) {
	defer c.lock()()
	s, _, err := c.load()
	if err != nil {
		return nil, err
	}
	r, err := c.review(ctx, s)
	if err != nil {
		return nil, err
	}
	defer r.close()
	if r.away != nil {
		return nil, r.away
	}
	items, writes := make([]item, len(files)), map[string]checkpoint.Change{}
	for i, file := range files {
		items[i] = r.choose(file)
		r.plan(items[i], writes)
	}
	if r.err != nil {
		return nil, r.err
	}
	var failed map[string]error
	if slices.ContainsFunc(items, func(it item) bool { return it.refusal == "" }) {
		changes := slices.Collect(maps.Values(writes))
		if err := r.original.Intend(checkpointed, changes); err != nil {
			return nil, err
		}
		if err := r.begin(checkpointed); err != nil {
			return nil, err
		}
		// From here on it does not depend on its caller: half an apply serves no one.
		if failed, err = r.original.Restore(context.WithoutCancel(ctx), changes, r.work); err != nil {
			return nil, err
		}
	}
	return r.finish(files, items, writes, failed)
}

func (r *review) choose(file api.Reviewed) item {
	if it, found := r.reviewed(file); found {
		// Before anything makes way for it.
		if r.isRemote() && it.refusal == "" && (it.New.Kind == checkpoint.File || it.New.Kind == checkpoint.Link) &&
			r.work.Read(it.New, io.Discard) != nil {
			it.refusal = "The server did not send it whole. Review it again."
		}
		return it
	}
	for at := range steps(checkpoint.Unspell(file.Path)) {
		if isGit(path.Base(at)) {
			return item{refusal: refusedGit}
		}
	}
	return item{refusal: refusedChanged}
}

// plan adds what must be written for an item, with the folders that come and go with it.
func (r *review) plan(it item, writes map[string]checkpoint.Change) {
	deletes := it.New.Kind == checkpoint.None
	there := r.inOriginal(it.target)
	if it.merged.Kind == checkpoint.File {
		it.New = it.merged
	}
	if it.refusal != "" || it.conflict && deletes || r.state.sameThere(there, it.New) {
		return
	}
	// In a conflict it claims that nothing is there, so that Restore replaces nothing.
	if it.conflict {
		there = checkpoint.Entry{}
	}
	writes[it.target] = checkpoint.Change{Path: it.target, Old: there, New: plain(it.New)}
	for above := range steps(it.target) {
		if _, planned := writes[above]; planned {
			continue
		}
		folder := checkpoint.Change{Path: above, Old: r.inOriginal(above), New: plain(r.inCopy(above))}
		if deletes && folder.Old.Kind == checkpoint.Dir && folder.New.Kind == checkpoint.None ||
			!deletes && folder.Old.Kind == checkpoint.None && folder.New.Kind == checkpoint.Dir {
			writes[above] = folder
		}
	}
}

func (r *review) begin(at time.Time) error {
	if err := r.work.Keep(baseBefore(at), r.base); err != nil {
		return err
	}
	r.state.Applying, r.state.Applies = true, append(r.state.Applies, at)
	for ; len(r.state.Applies) > keptApplies; r.state.Applies = r.state.Applies[1:] {
		if err := r.work.Keep(baseBefore(r.state.Applies[0]), checkpoint.Hash{}); err != nil {
			return err
		}
	}
	return r.save(r.state)
}

// finish moves the base on by what has come back, and reports on each file.
func (r *review) finish(
	files []api.Reviewed, items []item, writes map[string]checkpoint.Change, failed map[string]error,
) ([]api.AppliedFile, error) {
	var done []checkpoint.Change
	results := make([]api.AppliedFile, len(files))
	for i, it := range items {
		results[i] = api.AppliedFile{Folder: r.Folder, Path: files[i].Path, Refusal: it.refusal}
		switch why := failed[it.target]; {
		case it.refusal != "":
			continue
		case it.conflict && it.New.Kind == checkpoint.None:
			results[i].Kept = true
		case why != nil:
			results[i].Refusal = sentence(why)
			continue
		case it.conflict:
			results[i].SavedAs = checkpoint.Spell(it.target)
		}
		results[i].Merged = it.merged.Kind == checkpoint.File
		done = append(done, it.Change)
	}
	if failed == nil {
		return results, nil
	}
	for at, write := range writes {
		if write.Old.Kind == checkpoint.Dir && write.New.Kind == checkpoint.None && failed[at] == nil {
			done = append(done, write) // a folder that went with its files
		}
	}
	if err := r.advance(done); err != nil {
		return results, err
	}
	r.state.Applying = false
	return results, r.save(r.state)
}

func sentence(err error) string {
	switch {
	case errors.Is(err, checkpoint.ErrChanged):
		return "The computer's file changed just now, or has this name in other letters. Review it again."
	case errors.Is(err, checkpoint.ErrNotEmpty):
		return "It is a folder with files in it. Apply their deletion with it."
	case errors.Is(err, checkpoint.ErrInTheWay):
		return "A file or a link lies where its folder should be. Apply the change to that with it."
	}
	// Without the temporary name that the system's errors carry.
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		err = failure.Err
	}
	return fmt.Sprintf("It could not be written (%v).", err)
}

// Rewind follows an undo in the computer's folder. What was applied since that time, and is no longer there, is pending again.
func (c Copy) Rewind(since time.Time) error {
	defer c.lock()()
	s, made, err := c.load()
	first := slices.IndexFunc(s.Applies, func(at time.Time) bool { return !at.Before(since) })
	if !made || first < 0 {
		return err
	}
	return c.withWork(func(work *checkpoint.Folder) error {
		base, _ := work.Kept(baseBefore(s.Applies[first])) // none stands for the empty tree
		return work.Keep(baseName, base)
	})
}
