package copies

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// The name under which a mirror, and the server too, keeps the copy's tree as it was last surveyed.
const surveyedName = "surveyed"

// Remote is a copy on a server, as the device that has its folder keeps it: a mirror of its store.
type Remote struct{ Copy }

// Remote is for a copy that has a Holder.
func (c Copy) Remote() Remote { return Remote{c} }

// catchUp brings the mirror of a copy on a server up to date: all of its outline, the targets of its changed
// symlinks, and the content that want picks, which may be nil. All else then works with no network. The caller holds c.busy.
func (c Remote) catchUp(ctx context.Context, s state, want func([]checkpoint.Change) []checkpoint.Entry) error {
	if !c.isRemote() {
		return nil
	}
	survey, err := c.Holder.Survey(ctx)
	if err != nil {
		return err
	}
	tree, err := checkpoint.ParseHash(survey.Tree)
	if err != nil {
		return err
	}
	c.survey = survey
	return c.withWork(func(mirror *checkpoint.Folder) error {
		if mirror.Crowded() {
			if err := mirror.Prune(func(checkpoint.Record) bool { return false }); err != nil {
				slog.Warn("a mirror was not pruned", "error", err)
			}
		}
		if err := c.fetchOutline(ctx, mirror, tree); err != nil {
			return err
		}
		r := c.reviewOf(mirror, s)
		r.now = tree
		if err := r.confirmLostOffer(); err != nil {
			return err
		}
		changes := slices.DeleteFunc(r.changes(), func(change checkpoint.Change) bool { return r.neverApplied(change) != "" })
		entries := slices.DeleteFunc(versions(changes), func(entry checkpoint.Entry) bool { return entry.Kind != checkpoint.Link })
		if r.err != nil {
			return r.err
		}
		if want != nil {
			entries = append(entries, want(changes)...)
		}
		return c.fetchContent(ctx, mirror, entries)
	})
}

func (c Remote) fetchOutline(ctx context.Context, mirror *checkpoint.Folder, tree checkpoint.Hash) error {
	for room := int64(checkpoint.MaxOutline); ; {
		outline, err := mirror.Outline(tree)
		if err != nil {
			return err
		}
		if len(outline.Missing) == 0 {
			return keepAnew(mirror, surveyedName, tree)
		}
		absent, err := c.download(ctx, mirror, outline.Missing, &room)
		if err != nil {
			return err
		}
		if len(absent) > 0 {
			return c.errStalled()
		}
	}
}

func keepAnew(in *checkpoint.Folder, name string, tree checkpoint.Hash) error {
	if kept, _ := in.Kept(name); kept == tree {
		return nil
	}
	return in.Keep(name, tree)
}

// fetchContent passes over what the server no longer has, such as a version that was listed long ago.
func (c Remote) fetchContent(ctx context.Context, mirror *checkpoint.Folder, entries []checkpoint.Entry) error {
	gone := map[checkpoint.Hash]bool{}
	for { // the lists of large files' pieces come first, level by level
		content, err := mirror.Content(entries)
		content.Missing = slices.DeleteFunc(content.Missing, func(hash checkpoint.Hash) bool { return gone[hash] })
		if err != nil || len(content.Missing) == 0 {
			return err
		}
		var room int64
		for _, entry := range entries {
			room = min(room+min(entry.Size, checkpoint.MaxExchange), checkpoint.MaxExchange)
		}
		c.Meter.Expect(mirror.Lacks(entries))
		absent, err := c.download(ctx, mirror, content.Missing, &room)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(entry checkpoint.Entry) bool { return absent[entry.Hash] })
		maps.Copy(gone, absent)
	}
}

// download stores those objects and no others, takes what they hold off room, and returns the ones that did not come.
func (c Remote) download(
	ctx context.Context, mirror *checkpoint.Folder, hashes []checkpoint.Hash, room *int64,
) (map[checkpoint.Hash]bool, error) {
	absent := make(map[checkpoint.Hash]bool, len(hashes))
	for _, hash := range hashes {
		absent[hash] = true
	}
	objects, err := c.Holder.Get(ctx, checkpoint.JoinHashes(hashes))
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	return absent, eachBatch(metered{objects, c.Meter}, *room, func(batch checkpoint.Batch) error {
		for _, hash := range batch.Hashes {
			if !absent[hash] {
				return api.Errorf(api.CodeInvalid, "The server sent content for %s that was not asked for, so it was refused.", c.Folder).
					Then("Try again. If it happens again, check the server's disk, and that nobody else controls it.")
			}
			delete(absent, hash)
		}
		*room -= batch.Size
		return mirror.Import(batch)
	})
}

// wantListed picks, up to a size, the versions of those files as they were listed, and with old what they replace.
func wantListed(files []api.Reviewed, limit int64, old bool) func([]checkpoint.Change) []checkpoint.Entry {
	return func(changes []checkpoint.Change) (entries []checkpoint.Entry) {
		for _, file := range files {
			at, found := slices.BinarySearchFunc(changes, checkpoint.Unspell(file.Path), func(c checkpoint.Change, path string) int {
				return checkpoint.ComparePaths(c.Path, path)
			})
			version, sound := unseal(file.Hash)
			if !found || !sound {
				continue
			}
			if entries = append(entries, version); old {
				entries = append(entries, changes[at].Old)
			}
		}
		return slices.DeleteFunc(entries, func(entry checkpoint.Entry) bool { return entry.Size < 0 || entry.Size > limit })
	}
}

// wantCounted picks the files whose lines a list counts.
func wantCounted(changes []checkpoint.Change) (entries []checkpoint.Entry) {
	for _, c := range changes {
		if c.Type() == api.EntryFile && max(c.Old.Size, c.New.Size) <= maxCountedSize && len(entries) < 2*maxCounted {
			entries = append(entries, c.Old, c.New)
		}
	}
	return entries
}

// Bring fetches from its server all that an Apply of those files needs.
// It writes nothing to the folder, and after a failure goes on where it stopped.
func (c Remote) Bring(ctx context.Context, files []api.Reviewed) error {
	defer c.lock()()
	s, _, err := c.load()
	if err != nil {
		return err
	}
	return c.catchUp(ctx, s, wantListed(files, math.MaxInt64, false))
}

func agreement(base checkpoint.Hash, known []string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, base, known)))
}

// Tell lets the server know what has come back. It needs that to refuse a removal, and to show other devices what has not.
func (c Remote) Tell(ctx context.Context) error {
	defer c.lock()()
	s, made, err := c.load()
	if !made {
		return err
	}
	return c.tell(ctx, s)
}

func (c Remote) tell(ctx context.Context, s state) error {
	var base checkpoint.Hash
	err := c.withWork(func(mirror *checkpoint.Folder) error {
		base, _ = mirror.Kept(baseName)
		return nil
	})
	known := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Known, c.merged))))
	if err != nil || agreement(base, known) == c.survey.Agreed {
		return err
	}
	if _, err = c.upload(ctx, api.Parcel{Purpose: api.OfferBase, Known: known}, base, nil); err == nil {
		c.survey.Agreed = agreement(base, known)
	}
	return err
}
