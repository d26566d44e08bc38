package copies

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/git/repo"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/subpath"
)

const maxNotSent = 1000

// payload is what a copy is sent.
type payload struct {
	// tree is in the store of the computer's folder.
	tree checkpoint.Hash
	// left says why each path was left out.
	left       map[string]api.Omission
	repository transfer.Repository
	// keyFiles are those of left that hold keys, and lie in a folder that is sent.
	keyFiles map[string]*mask.File
	// With history, the repository at the top is sent: in the tree, or else rebuilt.
	history, rebuilt bool
	notes            []string
	// For a task: how it is put on its branch, and the uncommitted work that it takes along.
	begin    transfer.Beginning
	included map[string]string
}

// originalRepository is the one that the computer's folder is a checkout of.
func (c Copy) originalRepository() (transfer.Repository, bool) {
	if c.hasArrived() {
		return transfer.Repository{Own: c.temporary(), Common: c.temporary()}, false // its folder is on another computer
	}
	return transfer.Find(c.Folder, repo.MainGit(c.Folder))
}

// packFirst decides what a new copy is made of.
func (c Copy) packFirst(ctx context.Context, original *checkpoint.Folder) (payload, error) {
	p, err := c.pack(ctx, original)
	if err == nil && c.Task != nil {
		err = c.AsTask().packTask(ctx, &p, original)
	}
	return p, err
}

// pack scans the computer's folder, and decides what of it is sent.
func (c Copy) pack(ctx context.Context, original *checkpoint.Folder) (p payload, err error) {
	p.keyFiles = c.Keys().findKeyFiles(ctx, c.Folder)
	now, err := original.Scan(ctx, c.originalFilter(slices.Sorted(maps.Keys(p.keyFiles))))
	if err != nil {
		return p, err
	}
	if now.Missing {
		return p, c.errAway()
	}
	if p.left, err = c.notToSend(ctx, original, now.Tree); err != nil {
		return p, err
	}
	p.repository, p.history = c.originalRepository()
	p.history = p.history && p.left[".git"] == ""
	// A plain copy of a .git could hold any version of a hidden file.
	p.rebuilt = p.history && (c.Hidden != nil || !p.repository.SelfContained())

	var cuts []checkpoint.Change
	for left := range p.left {
		cuts = append(cuts, checkpoint.Change{Path: left})
	}
	err = original.Walk(now.Tree, func(at string, entry checkpoint.Entry) {
		switch inGit := strings.Contains("/"+at, "/.git/"); {
		case p.left[at] != "":
		case slices.Contains(c.Nested, at):
			// It stays as an empty folder to mount on.
			names, _ := original.Names(entry) // Walk fails too
			for _, name := range names {
				cuts = append(cuts, checkpoint.Change{Path: at + "/" + name})
			}
		case inGit && strings.HasSuffix(at, ".lock") && entry.Kind == checkpoint.File,
			!inGit && checkpoint.IsGit(at) && !p.sends(at, entry, c.Hidden != nil):
			cuts = append(cuts, checkpoint.Change{Path: at})
		}
	})
	if err == nil {
		p.tree, err = original.Edit(now.Tree, cuts)
	}
	maps.DeleteFunc(p.keyFiles, func(at string, _ *mask.File) bool {
		above, _ := original.Lookup(p.tree, path.Dir(at)) // Edit has read it
		return path.Dir(at) != "." && above.Kind != checkpoint.Dir
	})
	return p, err
}

// state is that of a new copy, but for its history.
func (p *payload) state() state {
	s := state{NotSent: p.notSent(), Notes: p.notes, KeysOut: true, KeyFiles: slices.Sorted(maps.Keys(p.keyFiles))}
	if len(s.KeyFiles) > 0 {
		s.Notes = append(s.Notes, standInNote)
	}
	return s
}

// notToSend finds the paths that are not sent.
func (c Copy) notToSend(ctx context.Context, original *checkpoint.Folder, tree checkpoint.Hash) (map[string]api.Omission, error) {
	left := map[string]api.Omission{}
	add := func(full string, why api.Omission) {
		if relative, _ := subpath.Cut(c.Folder, full); relative != "" {
			if entry, _ := original.Lookup(tree, relative); entry.Kind != checkpoint.None {
				left[relative] = why
			}
		}
	}
	if !c.ShareDeps {
		private, err := share.FindPrivate(ctx, []api.Folder{{Path: c.Folder, Mode: api.ReadOnly}}, nil)
		if err != nil {
			return nil, err
		}
		for _, folder := range private {
			add(folder, api.OmitIgnored)
		}
	}
	return left, original.Walk(tree, func(at string, entry checkpoint.Entry) {
		if entry.Omitted() && left[at] == "" {
			left[at] = entry.Kind.Omission()
		}
		// To hide a symlink is to hide what it leads to.
		if entry.Kind == checkpoint.Hidden {
			if target, err := filepath.EvalSymlinks(filepath.Join(c.Folder, at)); err == nil {
				add(target, api.OmitHidden)
			}
		}
	})
}

// sends reports whether a .git goes as it is, and notes why one does not.
func (p *payload) sends(at string, entry checkpoint.Entry, hides bool) bool {
	note := func(text string) {
		if !slices.Contains(p.notes, text) {
			p.notes = append(p.notes, text)
		}
	}
	switch top := at == ".git"; {
	case top && p.rebuilt:
	case top && !p.history && entry.Kind != checkpoint.Dir:
		note("It has no git history, since its .git points to a repository that does not name it as a worktree.")
	case top && !p.history && hides:
		note("It has no git history, since Paddock cannot take hidden files out of this kind of repository.")
	case hides || p.rebuilt && entry.Kind != checkpoint.Dir:
		note("Its submodules and nested repositories have their files, but no git history.")
	default:
		return true
	}
	return false
}

// leftOut says why a path, or a folder above it, is not sent.
func (p *payload) leftOut(at string) api.Omission {
	for ; at != "." && at != "/"; at = path.Dir(at) {
		if why := p.left[at]; why != "" {
			return why
		}
	}
	return ""
}

// notSent lists the outermost paths that were left out, but for those in a .git.
func (p *payload) notSent() (list []api.Unprotected) {
	for at, why := range p.left {
		if p.leftOut(path.Dir(at)) == "" && !strings.Contains("/"+at, "/.git/") {
			list = append(list, api.Unprotected{Path: checkpoint.Spell(at), Reason: why})
		}
	}
	slices.SortFunc(list, func(a, b api.Unprotected) int { return strings.Compare(a.Path, b.Path) })
	return list[:min(len(list), maxNotSent)]
}
