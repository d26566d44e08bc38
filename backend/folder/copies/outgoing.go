package copies

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/internal/removeall"
	"paddock/backend/internal/subpath"
)

// Of a .git that is sent as it is, these say what its branches are and what it tracks.
var gitFacts = []string{".git/HEAD", ".git/config", ".git/index", ".git/packed-refs", ".git/refs", ".git/shallow"}

// stage decides what a server is sent, and puts exactly that into the copy's mirror: a store with no files beside it.
func (c Remote) stage(ctx context.Context) error {
	original, mirror, unlock, err := c.open()
	if err != nil {
		return err
	}
	defer unlock()
	p, err := c.packFirst(ctx, original)
	if err != nil {
		return err
	}
	var entries []checkpoint.Entry
	var plainer []checkpoint.Change
	sentAs := c.sentAs(c.Folder, c.losesModes())
	err = original.Walk(p.tree, func(at string, entry checkpoint.Entry) {
		sent := sentAs(checkpoint.Change{Path: at, New: entry})
		if entries = append(entries, entry); entry.Kind == checkpoint.File && sent != entry {
			plainer = append(plainer, checkpoint.Change{Path: at, New: sent})
		}
	})
	if err != nil {
		return err
	}
	if err := take(mirror, original, p.tree, entries); err != nil {
		return err
	}
	if err := os.Mkdir(c.work(), 0o700); err != nil {
		return err
	}
	standIns, err := c.stageStandIns(ctx, p, mirror)
	if err == nil {
		p.tree, err = mirror.Edit(p.tree, standIns)
	}
	if err != nil {
		return err
	}
	s := p.state()
	s.FixedModes = c.losesModes()
	var git []checkpoint.Change
	if p.history {
		if git, err = c.stageHistory(ctx, p, mirror, &s); err != nil {
			return err
		}
	}
	tree, err := mirror.Edit(p.tree, append(plainer, git...))
	if err == nil {
		err = mirror.Keep(baseName, tree)
	}
	if err != nil {
		return err
	}
	return c.save(s)
}

func take(into, from *checkpoint.Folder, tree checkpoint.Hash, entries []checkpoint.Entry) error {
	hashes, err := objectsOf(from, tree, entries)
	if err == nil {
		_, err = into.Take(from, hashes)
	}
	return err
}

// stageHistory makes the copy's .git on this computer, so that no hidden content leaves it, and returns what that changes in the payload.
func (c Remote) stageHistory(
	ctx context.Context, p payload, mirror *checkpoint.Folder, s *state,
) (changes []checkpoint.Change, err error) {
	git := filepath.Join(c.work(), ".git")
	defer c.emptyMirror() //nolint:errcheck // it goes with the copy at the latest
	if !p.rebuilt {
		var facts []checkpoint.Change
		err := mirror.Walk(p.tree, func(at string, entry checkpoint.Entry) {
			if entry.Kind == checkpoint.File && (strings.HasPrefix(at, ".git/sharedindex.") ||
				slices.ContainsFunc(gitFacts, func(fact string) bool { return subpath.Slash.Within(fact, at) })) {
				facts = append(facts, checkpoint.Change{Path: at, New: plain(entry)})
			}
		})
		if err != nil {
			return nil, err
		}
		for _, folder := range []string{"objects", "refs"} {
			if err := os.MkdirAll(filepath.Join(git, folder), 0o755); err != nil {
				return nil, err
			}
		}
		if err := c.restore(ctx, mirror, facts, mirror); err != nil {
			return nil, err
		}
	}
	if err := c.unpackHistory(ctx, p, s); err != nil {
		return nil, err
	}
	changes, err = scanAsNew(ctx, mirror, func(at string, entry checkpoint.Entry) bool {
		return !entry.Omitted() && (p.rebuilt || c.Task != nil || at == ".git/index")
	})
	sentAs := c.sentAs(c.work(), s.FixedModes) // for the files that a task's branch has checked out
	for i, change := range changes {
		changes[i].New = sentAs(change)
	}
	return changes, err
}

// emptyMirror deletes what was put into a mirror's folder to be stored.
func (c Remote) emptyMirror() error {
	if err := removeall.Folder(c.work()); err != nil {
		return err
	}
	return os.Mkdir(c.work(), 0o700)
}

// scanAsNew stores what lies in the mirror's folder, and returns the wanted entries as new ones.
func scanAsNew(ctx context.Context, mirror *checkpoint.Folder, wanted func(string, checkpoint.Entry) bool) ([]checkpoint.Change, error) {
	staged, err := mirror.Scan(ctx, nil)
	if err != nil {
		return nil, err
	}
	var added []checkpoint.Change
	err = mirror.Walk(staged.Tree, func(at string, entry checkpoint.Entry) {
		if wanted(at, entry) {
			added = append(added, checkpoint.Change{Path: at, New: plain(entry)})
		}
	})
	return added, err
}

// Send gives the server all that it needs to make the copy. After a failure it goes on where it stopped.
func (c Remote) Send(ctx context.Context) error {
	if err := c.Ensure(ctx); err != nil {
		return err
	}
	defer c.lock()()
	s, _, err := c.load()
	if err != nil {
		return err
	}
	var tree checkpoint.Hash
	var entries []checkpoint.Entry
	err = c.withWork(func(mirror *checkpoint.Folder) error {
		tree, _ = mirror.Kept(baseName) // none stands for the empty tree
		return mirror.Walk(tree, func(_ string, entry checkpoint.Entry) { entries = append(entries, entry) })
	})
	// Not even the name of a hidden file is the server's business.
	s.NotSent = slices.DeleteFunc(s.NotSent, func(left api.Unprotected) bool { return left.Reason == api.OmitHidden })
	for _, at := range s.KeyFiles[:min(len(s.KeyFiles), maxNotSent-len(s.NotSent))] {
		s.NotSent = append(s.NotSent, api.Unprotected{Path: checkpoint.Spell(at), Reason: api.OmitHidden})
	}
	if err == nil {
		first := api.Parcel{Purpose: api.OfferFirst, History: s.History, NotSent: s.NotSent, Notes: s.Notes, Git: c.settingsToSend(ctx)}
		_, err = c.upload(ctx, first, tree, entries)
	}
	return err
}
