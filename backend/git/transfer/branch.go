package transfer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"paddock/backend/api"
)

var (
	unfitForBranch = regexp.MustCompile(`[^\pL\pN_-]+`)
	// A tag keeps the dots of a version.
	unfitForTag = regexp.MustCompile(`[^\pL\pN_.-]+|\.(\.+|lock|$)|^\.+`)
	refFolders  = map[api.RefKind]string{api.RefBranch: heads, api.RefTag: tags, api.RefNotes: notes}
)

// Names hands out names that no branch, tag or notes of a repository have, in any letter case.
type Names struct {
	taken, folders map[string]bool
	// checkedOut has refs. With a reftable it is nil, since they are not in plain files.
	checkedOut map[string]bool
}

// Names takes the repository's refs. A branch that is checked out and has no commit yet is taken too.
func (r Repository) Names(refs map[string]string) Names {
	n := Names{taken: map[string]bool{}, folders: map[string]bool{}, checkedOut: map[string]bool{}}
	for name := range refs {
		n.take(name)
	}
	if r.Common == "" {
		return n
	}
	checkouts := []string{head}
	worktrees, _ := os.ReadDir(filepath.Join(r.Common, "worktrees")) // most have none
	for _, worktree := range worktrees {
		checkouts = append(checkouts, "worktrees/"+worktree.Name()+"/"+head)
	}
	for _, checkout := range checkouts {
		current, _ := read(r.Common, checkout, maxRefFile) // one that cannot be read is on no branch
		ref := strings.TrimSpace(strings.TrimPrefix(string(current), "ref:"))
		n.take(ref)
		n.checkedOut[ref] = true
	}
	if r.hasReftable() {
		n.checkedOut = nil
	}
	return n
}

// MayBeCheckedOut reports whether a branch is, in any worktree, or whether that cannot be told.
func (n Names) MayBeCheckedOut(branch string) bool {
	return n.checkedOut == nil || n.checkedOut[heads+branch]
}

// take keeps one set for all kinds, since git reads a name that is both a tag and a branch as the tag.
func (n Names) take(ref string) {
	for _, folder := range refFolders {
		if name, found := strings.CutPrefix(strings.ToLower(ref), folder); found {
			n.taken[name] = true
			for i := range name {
				if name[i] == '/' {
					n.folders[name[:i]] = true
				}
			}
		}
	}
}

// Reserve keeps a branch's name from being handed out, or used as a folder.
func (n Names) Reserve(branch string) { n.take(heads + branch) }

// Free reports whether a branch of that name could be made.
func (n Names) Free(branch string) bool {
	branch = strings.ToLower(branch)
	for i := range branch {
		if branch[i] == '/' && n.taken[branch[:i]] {
			return false
		}
	}
	return !n.taken[branch] && !n.folders[branch]
}

// Claim returns paddock/SANDBOX/NAME, or the nearest name that is free.
func (n Names) Claim(sandbox string, tip Tip) string {
	last := fmt.Sprintf("%.50s", unfitForBranch.ReplaceAllString(tip.Name(), "-"))
	if tip.Kind == api.RefTag {
		last = unfitForTag.ReplaceAllString(fmt.Sprintf("%.50s", tip.Name()), "-")
	}
	folder := fmt.Sprintf("paddock/%.50s", unfitForBranch.ReplaceAllString(sandbox, "-"))
	wanted := folder + "/" + last
	if n.taken["paddock"] || n.taken[strings.ToLower(folder)] {
		wanted = strings.ReplaceAll(wanted, "/", "-") // git cannot put a branch below another
	}
	name := wanted
	for number := 2; n.taken[strings.ToLower(name)] || n.folders[strings.ToLower(name)]; number++ {
		name = fmt.Sprint(wanted, "-", number)
	}
	n.take(heads + name)
	return name
}

// AddRef makes a branch, a tag or notes that Claim has named. It fails rather than replace one.
func (r Repository) AddRef(ctx context.Context, kind api.RefKind, name, id string) error {
	ref := refFolders[kind] + name
	if r.hasReftable() {
		// Only git can write a table. It reads the settings of the person's own repository for that, and runs no hook.
		return runGit(ctx, r.Common, []string{"GIT_DIR=" + r.Common}, nil, nil, "update-ref", "--no-deref", ref, id, "")
	}
	return r.addFile(ref, writing(strings.NewReader(id+"\n")))
}
