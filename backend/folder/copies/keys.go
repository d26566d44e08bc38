package copies

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/internal/subpath"
	"paddock/backend/network/secret"
)

const (
	refusedStandIn = "It holds placeholders in place of keys, so it never comes back. Download it in the Files tab."
	standInNote    = "Files with keys were left out, or have stand-ins with placeholders. " +
		"What the agent changes in a stand-in does not come back."
	// No stand-in is larger.
	maxStandIn = 4 * secret.MaxEnvFile
)

// Keys keeps the keys in a folder's files out of its copy, which gets stand-ins.
type Keys struct{ Copy }

// Keys returns those of any copy.
func (c Copy) Keys() Keys { return Keys{c} }

func (c Copy) originalPath(at string) string { return filepath.Join(c.Folder, filepath.FromSlash(at)) }

func (c Keys) shown(at string) bool {
	return share.Shown([]api.Folder{{Path: c.Folder}}, c.Show, c.originalPath(at))
}

// keyFile returns the computer's file at a path if its keys stay out of the copy, or else nil.
func (c Keys) keyFile(at string, listed bool) *mask.File {
	if !listed && !mask.MayHoldKeys(path.Base(at)) || c.shown(at) {
		return nil
	}
	file := mask.FindAs(c.Folder, c.originalPath(at))
	if file == nil || listed || c.isRemote() {
		return file
	}
	// The agent's own file, once applied, stays an ordinary one.
	if own := mask.Find(c.work(), filepath.Join(c.work(), filepath.FromSlash(at))); own != nil && own.HasSecretsOf(file) {
		return nil
	}
	return file
}

// findKeyFiles searches the computer's folder, or the copy, for the files whose keys stay out.
func (c Keys) findKeyFiles(ctx context.Context, in string) map[string]*mask.File {
	found := mask.FindAll(ctx, in)
	maps.DeleteFunc(found, func(at string, _ *mask.File) bool {
		covered := slices.ContainsFunc(c.Nested, func(inner string) bool { return subpath.Slash.Within(inner, at) })
		return covered || c.shown(at) || c.Hidden != nil && c.Hidden(at)
	})
	return found
}

// ShowsOther reports whether, with those globs in place of its own, the copy would have other files with keys.
func (c Keys) ShowsOther(ctx context.Context, show []string) bool {
	next := c
	next.Show = show
	for _, in := range []string{c.Folder, c.work()} {
		for at := range mask.FindAll(ctx, in) {
			if c.shown(at) != next.shown(at) {
				return true
			}
		}
	}
	return false
}

// KeptOut lists the files whose keys the copy lacks, by their paths on the computer, and reads those that lie on this one.
func (c Keys) KeptOut() (paths []string, files []*mask.File) {
	s, _, _ := c.load() // a review tells of a failure
	for _, at := range s.KeyFiles {
		full, top := c.originalPath(at), c.Folder
		if !filepath.IsLocal(filepath.FromSlash(at)) {
			top = filepath.Dir(full) // a worktree's main repository
		}
		if file := mask.FindAs(top, full); file != nil {
			files = append(files, file)
		}
		paths = append(paths, full)
	}
	separator := map[bool]string{true: `\`, false: "/"}[c.Folder[0] != '/']
	for _, left := range s.NotSent {
		if c.hasArrived() && left.Reason == api.OmitHidden { // a device names no other hidden file
			paths = append(paths, c.Folder+separator+left.Path)
		}
	}
	return paths, files
}

func (c Keys) standIn(at string, file *mask.File) []byte {
	if c.isRemote() {
		return file.RemoteStandIn()
	}
	return file.At(c.originalPath(at)).StandIn()
}

// writeStandIns writes into the copy's folder the stand-in of each file, in place of whatever is there.
func (c Keys) writeStandIns(files map[string]*mask.File) error {
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(c.work())
	if err != nil {
		return err
	}
	defer root.Close()
	for at, file := range files {
		if err := root.Remove(at); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !file.HasStandIn() {
			continue
		}
		// In a folder that cannot be written, the file is only missing.
		err := root.MkdirAll(path.Dir(at), 0o755)
		if err == nil {
			err = root.WriteFile(at, c.standIn(at, file), file.Mode())
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// stageStandIns stores the stand-ins of a payload in the mirror, by way of its empty folder, and returns them as new files.
func (c Remote) stageStandIns(ctx context.Context, p payload, mirror *checkpoint.Folder) (added []checkpoint.Change, err error) {
	if len(p.keyFiles) == 0 {
		return nil, nil
	}
	defer func() { err = cmp.Or(err, c.emptyMirror()) }()
	if err := c.Keys().writeStandIns(p.keyFiles); err != nil {
		return nil, err
	}
	return scanAsNew(ctx, mirror, func(_ string, entry checkpoint.Entry) bool { return entry.Kind == checkpoint.File })
}

// standInEdits are the stand-ins that a copy on a server lacks, or has in an older form.
func (c Remote) standInEdits(ctx context.Context, p payload, mirror *checkpoint.Folder, s state) (edits []checkpoint.Change, err error) {
	standIns, err := c.stageStandIns(ctx, p, mirror)
	base, _ := mirror.Kept(baseName)
	for _, edit := range standIns {
		edit.Old, _ = mirror.Lookup(base, edit.Path) // the comparison has read the base
		// Any other file there is the agent's own, unless the copy was sent with the real one.
		if isEdit(edit) && !inGit(edit.Path) && (edit.Old.Kind == checkpoint.None || !s.KeysOut || holdsPlaceholder(mirror, edit.Old)) {
			edits = append(edits, edit)
		}
	}
	return edits, err
}

// renewStandIns gives a copy on this computer the stand-ins that it never had, and the current form of those that it has left alone.
func (c Keys) renewStandIns(ctx context.Context, p payload, work *checkpoint.Folder, s state) error {
	now, err := work.Scan(ctx, c.Filter())
	if err != nil {
		return err
	}
	r := c.reviewOf(work, s)
	r.now = now.Tree
	maps.DeleteFunc(p.keyFiles, func(at string, file *mask.File) bool {
		there := r.inCopy(at)
		current := !file.HasStandIn() || smallText(work, there) == string(c.standIn(at, file))
		return current || inGit(at) || !same(there, r.inBase(at)) || there.Kind != checkpoint.None && !holdsPlaceholder(work, there)
	})
	if len(p.keyFiles) == 0 || r.err != nil {
		return r.err
	}
	s.KeyFiles = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(s.KeyFiles, maps.Keys(p.keyFiles)))))
	if err := c.save(s); err != nil {
		return err
	}
	if err := c.writeStandIns(p.keyFiles); err != nil {
		return err
	}
	if now, err = work.Scan(ctx, c.Filter()); err != nil {
		return err
	}
	var written []checkpoint.Change
	for at := range p.keyFiles {
		written = append(written, checkpoint.Change{Path: at, New: r.lookup(work, now.Tree, at)})
	}
	return r.advance(written)
}

func inGit(at string) bool {
	for above := range steps(at) {
		if checkpoint.IsGit(above) {
			return true
		}
	}
	return false
}

// maskRebuiltConfig takes the tokens out of the settings that a rebuilt .git was given.
func (c Keys) maskRebuiltConfig(p payload, s *state) error {
	config := filepath.Join(c.work(), ".git", "config")
	at, err := filepath.Rel(c.Folder, filepath.Join(p.repository.Common, "config"))
	if at = filepath.ToSlash(at); err != nil {
		at = ".git/config" // it lies on another drive
	}
	content, err := os.ReadFile(config)
	if err != nil {
		return err
	}
	file := mask.Parse(c.originalPath(at), "config", content)
	if !file.HoldsKeys() || c.shown(at) || c.shown(".git/config") {
		return nil
	}
	s.KeyFiles = slices.Compact(slices.Sorted(slices.Values(append(s.KeyFiles, at))))
	return os.WriteFile(config, c.standIn(at, file), 0o644)
}

// takeKeysOut gives a copy that was made with its keys the stand-ins for them. A file that the agent has changed is its work, and stays.
func (c Keys) takeKeysOut(ctx context.Context, s state) error {
	if s.KeysOut || c.isRemote() || c.hasArrived() {
		return nil
	}
	found := c.findKeyFiles(ctx, c.work())
	if len(found) > 0 {
		err := c.withWork(func(work *checkpoint.Folder) error {
			now, err := work.Scan(ctx, c.Filter())
			r := c.reviewOf(work, s)
			r.now = now.Tree
			maps.DeleteFunc(found, func(at string, _ *mask.File) bool { return !inGit(at) && !same(r.inBase(at), r.inCopy(at)) })
			return cmp.Or(err, r.err)
		})
		// Noted first, so that after a kill no stand-in reads as the agent's work.
		s.KeyFiles = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(s.KeyFiles, maps.Keys(found)))))
		if err == nil {
			err = c.save(s)
		}
		if err == nil {
			err = c.writeStandIns(found)
		}
		if err != nil {
			return c.explain(err)
		}
	}
	s.KeysOut = ctx.Err() == nil
	return c.save(s)
}

// smallText is the content of a file that could be a stand-in, or else empty.
func smallText(in *checkpoint.Folder, entry checkpoint.Entry) string {
	var content strings.Builder
	if entry.Kind != checkpoint.File || entry.Size > maxStandIn || in.Read(entry, &content) != nil {
		return ""
	}
	return content.String()
}

func holdsPlaceholder(in *checkpoint.Folder, entry checkpoint.Entry) bool {
	return secret.HoldsPlaceholder(smallText(in, entry))
}

// withoutStandIns drops the changes to stand-ins, also to one that the agent has moved or copied.
func (r *review) withoutStandIns(changes []checkpoint.Change) []checkpoint.Change {
	return slices.DeleteFunc(changes, func(c checkpoint.Change) bool {
		switch _, listed := slices.BinarySearch(r.state.KeyFiles, c.Path); {
		case c.New.Kind == checkpoint.Dir:
			return false
		case listed && c.Old.Kind == checkpoint.File:
			return true
		}
		return mask.MayHoldKeys(path.Base(c.Path)) &&
			(holdsPlaceholder(r.work, c.Old) || c.Old.Kind == checkpoint.None && mask.IsStandIn(smallText(r.work, c.New)))
	})
}

// isStandIn reports whether a change would bring placeholders back in a file for keys.
func (r *review) isStandIn(c checkpoint.Change) bool {
	return mask.MayHoldKeys(path.Base(c.Path)) && !inGit(c.Path) && holdsPlaceholder(r.work, c.New)
}
