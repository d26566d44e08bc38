package copies

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/removeall"
)

func (m *Manager) place(sandboxID, folder string) string {
	key := sha256.Sum256([]byte(folder))
	return filepath.Join(m.Dir, sandboxID, hex.EncodeToString(key[:6]))
}

// Source is the folder of this computer that holds the files of a sandbox's copy.
func (m *Manager) Source(sandboxID, folder string) string {
	return filepath.Join(m.place(sandboxID, folder), "files")
}

func (c Copy) work() string      { return c.manager.Source(c.SandboxID, cmp.Or(c.Place, c.Folder)) }
func (c Copy) temporary() string { return filepath.Join(c.dir, "scratch") }

func (c Copy) exists() bool {
	_, err := os.Lstat(c.work())
	return !errors.Is(err, fs.ErrNotExist)
}

// ownRefs reads the refs of the copy's repository. It has none once the agent has deleted it.
func (c Copy) ownRefs() (map[string]string, error) {
	if repository, found := transfer.Find(c.work(), ""); found {
		return repository.Refs()
	}
	return nil, nil
}

// Ensure makes the copy unless it is there. One that a kill left unfinished is made anew.
// No sandbox may be running on it.
func (c Copy) Ensure(ctx context.Context) error {
	defer c.lock()()
	if s, made, err := c.load(); err != nil {
		return err
	} else if made {
		return c.Keys().takeKeysOut(ctx, s)
	}
	if err := c.wipe(ctx); err != nil {
		return c.explain(err)
	}
	// The empty .git keeps the ignore rules of a repository above, as in a home folder, off the copy.
	err := os.MkdirAll(filepath.Join(c.dir, ".git"), 0o700)
	if err == nil {
		err = c.save(state{Unfinished: true})
	}
	if err == nil {
		err = c.fill(ctx)
	}
	if err == nil {
		return nil
	}
	// Not all that fails for want of space says so.
	if usage, unknown := disk.Usage(c.dir); unknown == nil && usage.Free < 64<<10 || strings.Contains(err.Error(), "No space left") {
		err = c.errFull()
	}
	_ = c.wipe(context.WithoutCancel(ctx)) // else the next attempt does
	return c.explain(err)
}

func (c Copy) fill(ctx context.Context) error {
	switch {
	case c.isRemote():
		return c.Remote().stage(ctx)
	case c.hasArrived():
		return c.Arrived().plant(ctx)
	}
	original, work, unlock, err := c.open()
	if err != nil {
		return err
	}
	defer unlock()
	p, err := c.packFirst(ctx, original)
	if err != nil {
		return err
	}
	if err := c.unpack(ctx, p, original, work); err != nil {
		return err
	}
	if err := c.Keys().writeStandIns(p.keyFiles); err != nil {
		return err
	}
	s := p.state()
	if p.history {
		if err := c.unpackHistory(ctx, p, &s); err != nil {
			return err
		}
	}
	now, err := work.Scan(ctx, c.Filter())
	if err != nil {
		return err
	}
	var omitted []checkpoint.Change
	err = work.Walk(now.Tree, func(at string, entry checkpoint.Entry) {
		if entry.Omitted() {
			omitted = append(omitted, checkpoint.Change{Path: at})
		}
	})
	if err == nil {
		now.Tree, err = work.Edit(now.Tree, omitted)
	}
	if err == nil {
		err = work.Keep(baseName, now.Tree)
	}
	if err != nil {
		return err
	}
	return c.save(s)
}

func (c Copy) unpack(ctx context.Context, p payload, original, work *checkpoint.Folder) error {
	err := work.PlantFrom(ctx, original, p.tree)
	if err == nil || ctx.Err() != nil || checkpoint.DiskFull(err) {
		return err
	}
	// The slower way takes every kind of file, and says what is wrong with one.
	if err := removeall.Folder(c.work()); err != nil {
		return err
	}
	changes, err := original.Compare(checkpoint.Hash{}, p.tree)
	if err != nil {
		return err
	}
	if err := os.Mkdir(c.work(), 0o755); err != nil {
		return err
	}
	return c.restore(ctx, work, changes, original)
}

func (c Copy) restore(ctx context.Context, work *checkpoint.Folder, changes []checkpoint.Change, from *checkpoint.Folder) error {
	failed, err := work.Restore(ctx, changes, from)
	// Restore goes on past all but a full disk.
	if api.HasCode(err, api.CodeUnavailable) {
		return c.errFull()
	}
	if err != nil || len(failed) == 0 {
		return err
	}
	first := slices.Min(slices.Collect(maps.Keys(failed)))
	return api.Errorf(api.CodeUnavailable, "No copy of %s was made, since %q could not be copied (%v).", c.Folder, first, failed[first]).
		Then("Rename or hide it, and try again.")
}

func (c Copy) unpackHistory(ctx context.Context, p payload, s *state) error {
	target := filepath.Join(c.work(), ".git")
	secret := func(at string) bool {
		return c.Hidden != nil && c.Hidden(at) || p.leftOut(at) == api.OmitHidden && at != ".git/config" // which only loses its tokens
	}
	if p.rebuilt {
		var hidden func(string) bool
		if c.Hidden != nil {
			hidden = secret
		}
		withheld, err := p.repository.Rebuild(ctx, c.temporary(), target, hidden)
		switch {
		case errors.Is(err, transfer.ErrNoGit):
			s.Notes = append(s.Notes, "It has no git history, since "+err.Error()+".")
			return nil
		case err != nil:
			return api.Errorf(api.CodeUnavailable, "The git history of %s could not be copied (%v).", c.Folder, err).
				Then("Check it with `git fsck`, or leave it out with --hide .git.")
		case withheld:
			s.Notes = append(s.Notes, "Git tracks, or has tracked, a hidden file. The copy's history has that file's name and none of its content.")
		}
		if err := c.Keys().maskRebuiltConfig(p, s); err != nil {
			return err
		}
	}
	if c.Task != nil {
		if err := c.AsTask().beginTask(ctx, p, s); err != nil {
			return err
		}
	}
	if len(p.left) > 0 || c.Hidden != nil {
		absent := func(at string) bool { return secret(at) || p.leftOut(at) != "" }
		if err := (transfer.Repository{Own: target, Common: target}).Spare(ctx, c.temporary(), absent); err != nil &&
			!errors.Is(err, transfer.ErrNoGit) {
			s.Notes = append(s.Notes, "Git may show the files that were not sent as deleted ("+err.Error()+").")
		}
	}
	refs, err := c.ownRefs()
	s.History, s.Known = true, slices.Compact(slices.Sorted(maps.Values(refs)))
	return err
}

// Drop deletes the copy with its checkpoints. No sandbox may be running on it.
func (c Copy) Drop(ctx context.Context) error {
	defer c.lock()()
	if c.Task != nil {
		c.AsTask().deleteLandedBranch(ctx)
	}
	if c.exists() {
		// On a full disk this fails, and deleting is what makes room.
		if unmarked := c.save(state{Unfinished: true}); unmarked != nil {
			return c.explain(c.wipe(ctx))
		}
	}
	if err := c.wipe(ctx); err != nil {
		slog.Warn("a part of a discarded copy is left", "folder", c.dir, "error", err) // it is never used again
	}
	return nil
}

// wipe deletes the base first, so that a part of a copy never reads as deletions, and the state last.
func (c Copy) wipe(ctx context.Context) error {
	c.logs = nil
	if err := c.store().Forget(c.work()); err != nil {
		return err
	}
	err := removeall.Folder(c.work())
	if errors.Is(err, fs.ErrPermission) && c.Scrub != nil {
		if err = c.Scrub(ctx, c.work()); err == nil {
			err = removeall.Folder(c.work())
		}
	}
	if err != nil {
		return err
	}
	defer os.Remove(filepath.Dir(c.dir)) // fails, as it should, while the sandbox has another copy
	return os.RemoveAll(c.dir)
}
