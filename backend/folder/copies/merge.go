package copies

import (
	"context"
	"strings"

	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
)

// mergeable reports whether the person and the agent have each edited one small file.
func (r *review) mergeable(c checkpoint.Change) bool {
	there := r.inOriginal(c.Path)
	for _, version := range []checkpoint.Entry{c.Old, c.New, there} {
		if version.Kind != checkpoint.File || version.Size > checkpoint.MaxPut {
			return false
		}
	}
	return !r.state.sameThere(there, c.Old) && r.neverApplied(c) == ""
}

// fetchMergeable gets from a server the content that merge needs. Without it, both versions are kept.
func (r *review) fetchMergeable(ctx context.Context, changes []checkpoint.Change) {
	var entries []checkpoint.Entry
	for _, c := range changes {
		if r.mergeable(c) {
			entries = append(entries, c.Old, c.New)
		}
	}
	_ = r.Remote().fetchContent(ctx, r.work, entries)
}

// merge joins edits to different parts of a text, and stores the result beside the copy's versions.
func (r *review) merge(c checkpoint.Change) (merged checkpoint.Entry, clean bool) {
	var base, ours, theirs strings.Builder
	there := r.inOriginal(c.Path)
	if !r.mergeable(c) || r.work.Read(c.Old, &base) != nil || r.work.Read(c.New, &theirs) != nil || r.original.Read(there, &ours) != nil {
		return merged, false
	}
	text, clean := transfer.MergeText(context.Background(), base.String(), ours.String(), theirs.String())
	if !clean || len(text) > checkpoint.MaxPut {
		return merged, false
	}
	if c.New.Mode != c.Old.Mode {
		there.Mode = c.New.Mode
	}
	merged, err := r.work.Put([]byte(text), there.Mode)
	return merged, err == nil
}
