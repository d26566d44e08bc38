package checkpoint

import (
	"path"
	"path/filepath"
	"strings"

	"paddock/backend/git/repo"
	"paddock/backend/internal/ignore"
)

const maxIgnoreFile = 1 << 20

// IgnoredBetween returns a test of whether git ignores a change between two trees, so that lists can fold it away.
// What was there before goes by the rules of that time, and so a new ignore line hides no edit. A tracked file is never ignored.
func (f *Folder) IgnoredBetween(before, after Hash) func(Change) bool {
	old, now := f.rulesIn(before), f.rulesIn(after)
	return func(c Change) bool {
		if c.Old.Kind != None {
			return old.ignores(c.Path, c.Old) && (c.New.Kind == None || now.ignores(c.Path, c.New))
		}
		return now.ignores(c.Path, c.New)
	}
}

// ignoreRules reads git's rules out of one tree, as they are needed. What lies above the tree is read from the disk.
type ignoreRules struct {
	folder  *Folder
	tree    Hash
	scopes  map[string]ignoreScope // by folder
	indexes repo.Indexes
}

// ignoreScope is what holds in one folder.
type ignoreScope struct {
	list    *ignore.List
	ignored bool // the folder itself is, and with it all that is not tracked
	tracks  func(path string) bool
}

func (f *Folder) rulesIn(tree Hash) *ignoreRules {
	return &ignoreRules{folder: f, tree: tree, scopes: map[string]ignoreScope{}, indexes: repo.Indexes{}}
}

func (r *ignoreRules) ignores(relative string, entry Entry) bool {
	folder := path.Dir(relative)
	in := r.scope(folder)
	matches := in.ignored || in.list.Ignores(r.slashed(folder), path.Base(relative), entry.Kind == Dir || entry.Kind == Ignored)
	return matches && !IsGit(relative) && !in.tracks(relative)
}

func (r *ignoreRules) slashed(folder string) string {
	return path.Join(filepath.ToSlash(r.folder.Path), folder) + "/"
}

func (r *ignoreRules) scope(folder string) ignoreScope {
	in, known := r.scopes[folder]
	if known {
		return in
	}
	switch git, _ := r.folder.Lookup(r.tree, path.Join(folder, gitName)); {
	case git.Kind == Dir:
		in = r.repository(folder)
	case folder == ".":
		in = r.above()
	default:
		in = r.scope(path.Dir(folder))
		in.ignored = in.ignored || in.list.Ignores(r.slashed(path.Dir(folder)), path.Base(folder), true)
	}
	in.list = in.list.With(r.slashed(folder), r.read(path.Join(folder, ".gitignore"), maxIgnoreFile))
	r.scopes[folder] = in
	return in
}

func (r *ignoreRules) repository(top string) (in ignoreScope) {
	var index *repo.Index
	in.list = in.list.With(r.slashed(top), r.read(path.Join(top, gitName, "info/exclude"), maxIgnoreFile))
	in.tracks = func(relative string) bool {
		if index == nil {
			index = new(repo.ParseIndex(r.read(path.Join(top, gitName, "index"), repo.MaxIndex)))
		}
		return index.Tracks(strings.TrimPrefix(relative, top+"/"))
	}
	return in
}

// above is for a folder that is a part of a checkout, or a linked worktree.
func (r *ignoreRules) above() (in ignoreScope) {
	in.tracks = func(relative string) bool {
		return r.indexes.Tracks(filepath.Join(r.folder.Path, filepath.FromSlash(relative)))
	}
	top, found := repo.Top(r.folder.Path)
	for folder := top; found && folder != r.folder.Path; {
		in.list = in.list.With(filepath.ToSlash(folder)+"/", repo.ReadPlain(filepath.Join(folder, ".gitignore"), maxIgnoreFile))
		next, _, _ := strings.Cut(r.folder.Path[len(folder)+1:], string(filepath.Separator))
		folder += string(filepath.Separator) + next
	}
	return in
}

// read returns nothing for a file that is missing or damaged, which only leaves more changes in view.
func (r *ignoreRules) read(relative string, limit int64) []byte {
	return storedFiles{r.folder, Entry{Kind: Dir, Hash: r.tree}}.Read(relative, limit)
}
