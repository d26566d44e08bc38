package checkpoint

import (
	"bytes"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/git/repo"
)

// storedFiles is a folder, such as a .git, in a checkpoint. What is damaged reads as missing.
type storedFiles struct {
	folder *Folder
	top    Entry
}

func (g storedFiles) find(name string) Entry {
	entry, _ := g.folder.Lookup(g.top.subtree(), name)
	return entry
}

func (g storedFiles) Has(name string) bool { return g.find(name).Kind != None }

func (g storedFiles) Names(folder string) []string {
	names, _ := g.folder.Names(g.find(folder))
	return names
}

func (g storedFiles) Read(name string, limit int64) []byte {
	var content bytes.Buffer
	if entry := g.find(name); entry.Kind != File || entry.Size > limit || g.folder.Read(entry, &content) != nil {
		return nil
	}
	return content.Bytes()
}

// sameRefFiles spares reading the refs after git has only written its index, or new objects.
func (g storedFiles) sameRefFiles(other storedFiles) bool {
	return !slices.ContainsFunc([]string{"HEAD", "packed-refs", "refs", "logs/refs/stash", "reftable"}, func(name string) bool {
		return g.find(name) != other.find(name)
	})
}

// HistoryLost reports whether a repository is gone, has made way for another, or has lost commits that it named.
func (f *Folder) HistoryLost(was, is Entry) bool {
	if was == is || !f.IsRepository(was) || is.Omitted() {
		return false
	}
	if !f.IsRepository(is) {
		return true
	}
	before, after := storedFiles{f, was}, storedFiles{f, is}
	if !before.sameRefFiles(after) && repo.Unrelated(before, after) {
		return true
	}
	objects, _ := f.Below(Change{Old: before.find("objects"), New: after.find("objects")}) // what is damaged cannot be restored either
	return slices.ContainsFunc(objects, func(c Change) bool { return c.New.Kind == None }) && repo.Pruned(before, after)
}

// RefsSummary says what happened to a .git's branches, tags and stashes, and is empty if nothing did.
func (f *Folder) RefsSummary(was, is Entry) string {
	before, after := storedFiles{f, was}, storedFiles{f, is}
	if was == is || was.Omitted() || is.Omitted() {
		return ""
	}
	var parts []string
	switch {
	case f.HistoryLost(was, is):
		parts = append(parts, "history lost")
	case was.Kind == None:
		parts = append(parts, "new repository")
	case was.Kind != Dir || is.Kind != Dir:
		parts = append(parts, "points to its repository no longer")
	case before.sameRefFiles(after):
		return ""
	}
	if refs := repo.Summary(repo.ReadRefs(before), repo.ReadRefs(after)); refs != "" {
		parts = append(parts, refs)
	}
	return Spell(strings.Join(parts, "; "))
}

// DescribeGit adds to the description of a change to a .git what has happened in it.
func (f *Folder) DescribeGit(described *api.Change, change Change) {
	if described.Type == api.EntryGit {
		described.Refs, described.HistoryLost = f.RefsSummary(change.Old, change.New), f.HistoryLost(change.Old, change.New)
	}
}
