package transfer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

const (
	oldTips   = "refs/paddock/old/"
	submodule = "160000"
	maxListed = 20
)

// Move takes a branch from one commit to another.
type Move struct {
	// From is empty for a new branch.
	Branch, From, To string
	// Why goes into the reflog.
	Why string
	// Included is uncommitted work of the person's that To has taken up, so its files may be replaced. See Uncommitted.
	Included map[string]string
	// Restore is what an earlier Move returned, if this one takes that back.
	Restore string
}

// Move moves a branch, and its files if it is checked out. It keeps all uncommitted work, or refuses and changes nothing.
// If it has replaced uncommitted files whose content the commit takes up, it returns a tree of From with those.
func (o *Original) Move(ctx context.Context, m Move) (replaced string, err error) {
	here, err := o.CheckMove(m.Branch)
	if err != nil || m.From == m.To {
		return "", err
	}
	update := func(ctx context.Context) error {
		_, err := o.own(ctx, "update-ref", "--create-reflog", "-m", m.Why, heads+m.Branch, m.To, m.From)
		return err
	}
	if !here || m.From == "" {
		return "", update(ctx)
	}
	// For the parts of a split index, which git looks for in the scratch repository.
	if err := copyIndex(o.Own, o.scratch.dir); err != nil {
		return "", err
	}
	checkout, target := files{o, o.Folder, filepath.Join(o.Own, "index")}, cmp.Or(m.Restore, m.To)
	included, err := checkout.clearWay(ctx, m, target)
	if err != nil {
		return "", err
	}
	// From here on it does not depend on its caller. After a kill, the files that were written count as included.
	ctx = context.WithoutCancel(ctx)
	if len(included) > 0 {
		if replaced, err = checkout.stage(ctx, m.From, included); err != nil {
			return "", err
		}
	}
	if _, err := checkout.git(ctx, nil, "read-tree", "-m", "-u", cmp.Or(replaced, m.From), target); err != nil {
		return "", err
	}
	if err := update(ctx); err != nil {
		_, _ = checkout.git(ctx, nil, "read-tree", "-m", "-u", target, cmp.Or(replaced, m.From)) // the first failure is the one to tell
		return "", err
	}
	if target != m.To {
		_, err = checkout.git(ctx, nil, "read-tree", "-m", "-i", target, m.To)
	}
	_, _ = o.own(ctx, "update-ref", "--no-deref", "ORIG_HEAD", m.From) // a courtesy, as after git's own merge
	return replaced, err
}

// CheckMove refuses a branch that git itself would not move, and reports whether it is the one that the folder has checked out.
func (o *Original) CheckMove(branch string) (here bool, err error) {
	checkouts, _ := filepath.Glob(filepath.Join(globEscaper.Replace(o.Common), "worktrees", "*")) // most have none
	if o.Own == o.Common || o.setting("core.bare") != "true" {
		checkouts = append(checkouts, o.Common)
	}
	for _, checkout := range checkouts {
		names := func(file string) bool {
			content, _ := read(checkout, file, maxRefFile) // one that is missing names nothing
			return strings.TrimSpace(strings.TrimPrefix(string(content), "ref:")) == heads+branch
		}
		switch on := names(head); {
		case names("rebase-merge/head-name"), names("rebase-apply/head-name"),
			on && slices.ContainsFunc(unfinished, func(file string) bool { return exists(checkout, file) }):
			return false, api.Errorf(api.CodeConflict, "A merge, rebase or cherry-pick of %s is unfinished in %s.", branch, o.Folder).
				Then("Finish or abort it, and try again.")
		case on && checkout != o.Own:
			return false, api.Errorf(api.CodeConflict, "The branch %s is checked out in another worktree of %s.", branch, o.Folder).
				Then("Switch that worktree to another branch, and try again. `git worktree list` shows it.")
		case on:
			here = true
		}
	}
	return here, nil
}

var (
	unfinished  = []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}
	globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")
)

// clearWay refuses if uncommitted work lies in the way. It returns those paths whose uncommitted content the move takes up.
func (f files) clearWay(ctx context.Context, m Move, target string) (included []string, err error) {
	edits, err := f.Edits(ctx, m.From, target)
	if err != nil {
		return nil, err
	}
	if _, err := f.git(ctx, nil, "update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"); err != nil {
		return nil, err
	}
	listed, err := f.git(ctx, nil, "diff-index", "-z", "--ignore-submodules", "--name-only", m.From)
	if err != nil {
		return nil, err
	}
	suspects, blocked := f.inTheWay(ctx, edits)
	suspects = append(suspects, slices.DeleteFunc(records(listed), func(path string) bool { return edits[path] == Edit{} })...)
	if listed, err = f.git(ctx, nil, "diff-index", "-z", "--ignore-submodules", "--cached", m.From); err != nil {
		return nil, err
	}
	staged := readEdits(listed)
	for path := range staged {
		if edits[path] != (Edit{}) {
			suspects = append(suspects, path)
		}
	}
	suspects = slices.Compact(slices.Sorted(slices.Values(suspects)))
	onDisk, err := f.onDisk(ctx, m.From, suspects)
	if err != nil {
		return nil, err
	}
	for _, path := range suspects {
		content, edited := onDisk[path]
		if !edited {
			content = edits[path].Old
		}
		sent, wasSent := m.Included[path]
		inIndex, isStaged := staged[path]
		if (content == edits[path].New || wasSent && content == sent || !edited) && (!isStaged || inIndex.New == content) {
			included = append(included, path)
		} else {
			blocked = append(blocked, path)
		}
	}
	if len(blocked) > 0 {
		return nil, api.Errorf(api.CodeConflict, "Your uncommitted work in %s would be overwritten: %s.", f.Folder, ListPaths(blocked)).
			Then("Commit, stash or move it, and try again. Nothing was changed.")
	}
	return included, nil
}

// inTheWay finds the untracked files that new ones would replace, since git overwrites those that it ignores without a word.
// Suspects lie at a new file's very path. Those blocked lie above or below one.
func (f files) inTheWay(ctx context.Context, edits map[string]Edit) (suspects, blocked []string) {
	deleted := map[string]bool{} // in lower case, for a disk that takes a renamed file for the same
	for path, edit := range edits {
		deleted[strings.ToLower(path)] = deleted[strings.ToLower(path)] || edit.New == ""
	}
	for path, edit := range edits {
		if edit.Old != "" || strings.HasPrefix(edit.New, submodule) {
			continue
		}
		for end := range len(path) + 1 {
			if end < len(path) && path[end] != '/' {
				continue
			}
			info, err := os.Lstat(filepath.Join(f.folder, filepath.FromSlash(path[:end])))
			switch {
			case err != nil || !info.IsDir() && deleted[strings.ToLower(path[:end])]:
			case !info.IsDir() && end == len(path):
				suspects = append(suspects, path)
			case !info.IsDir():
				blocked = append(blocked, path[:end])
			case end < len(path):
				continue
			default:
				if others, err := f.git(ctx, nil, "ls-files", "--others", "--", path); err != nil || others != "" {
					blocked = append(blocked, path)
				}
			}
			break
		}
	}
	return suspects, blocked
}

// onDisk returns the mode and id of those paths that differ from a commit, or nothing for a deleted one. It stores no content.
func (o *Original) onDisk(ctx context.Context, commit string, paths []string) (map[string]string, error) {
	found := map[string]string{}
	if len(paths) == 0 {
		return found, nil
	}
	draft, err := o.draft(ctx, commit, paths, "--info-only")
	if err != nil {
		return nil, err
	}
	listed, err := draft.git(ctx, nil, "diff-index", "-z", "--cached", commit)
	for path, edit := range readEdits(listed) {
		found[path] = edit.New
	}
	return found, err
}

// draft makes an index of a commit, with those paths as the folder has them.
func (o *Original) draft(ctx context.Context, commit string, paths []string, options ...string) (files, error) {
	draft := files{o, o.Folder, filepath.Join(o.scratch.dir, "draft")}
	_, err := draft.git(ctx, nil, "read-tree", commit)
	if err == nil {
		err = draft.add(ctx, paths, options...)
	}
	return draft, err
}

func (f files) add(ctx context.Context, paths []string, options ...string) error {
	args := slices.Concat([]string{"update-index", "--add", "--remove", "--replace"}, options, []string{"-z", "--stdin"})
	_, err := f.git(ctx, pathList(paths), args...)
	return err
}

// stage adds those paths to the index, and returns the tree of a commit with them.
func (f files) stage(ctx context.Context, commit string, paths []string) (string, error) {
	draft, err := f.draft(ctx, commit, paths)
	if err == nil {
		err = f.add(ctx, paths)
	}
	if err != nil {
		return "", err
	}
	return draft.git(ctx, nil, "write-tree", "--missing-ok")
}

// ListPaths names the first few in a sentence.
func ListPaths(paths []string) string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	listed := strings.Join(paths[:min(len(paths), maxListed)], ", ")
	if more := len(paths) - maxListed; more > 0 {
		listed += fmt.Sprintf(" and %d more", more)
	}
	return visible.Text(listed)
}

// MoveOn moves a branch of Paddock's to a later tip. If that does not lead to the last one, it returns the ref that keeps that.
func (o *Original) MoveOn(ctx context.Context, branch, from, to string) (oldTip string, err error) {
	if from != "" && !o.Contains(ctx, to, from) {
		oldTip = fmt.Sprintf("%s%s/%.12s", oldTips, strings.TrimPrefix(branch, "paddock/"), from)
		if _, err := o.own(ctx, "update-ref", oldTip, from); err != nil {
			return "", err
		}
	}
	_, err = o.Move(ctx, Move{Branch: branch, From: from, To: to, Why: "paddock: the sandbox's new commits"})
	return oldTip, err
}

// DeleteBranch deletes a branch of Paddock's that is at that tip and not checked out, with the old tips that were merged.
func (o *Original) DeleteBranch(ctx context.Context, branch, tip string, merged func(oldTip string) bool) error {
	if here, err := o.CheckMove(branch); err != nil || here {
		return err
	}
	refs, err := o.Refs()
	if err != nil || refs[heads+branch] != tip {
		return err
	}
	maps.DeleteFunc(refs, func(ref, id string) bool {
		return ref != heads+branch && (!strings.HasPrefix(ref, oldTips+strings.TrimPrefix(branch, "paddock/")+"/") || !merged(id))
	})
	for ref, id := range refs {
		if _, err := o.own(ctx, "update-ref", "-d", ref, id); err != nil {
			return err
		}
	}
	return nil
}
