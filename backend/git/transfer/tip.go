package transfer

import (
	"fmt"
	"path"
	"strings"

	"paddock/backend/api"
)

const (
	tags    = "refs/tags/"
	notes   = "refs/notes/"
	stashes = "refs/stash"
)

// Tip is the end of a line of work: what a ref, a stash or an unfinished merge names, or a commit of what is not committed.
type Tip struct {
	Ref, ID string
	// Kind is what it comes back as.
	Kind api.RefKind
	// Staged is the content that only the index has, if the tip is a commit of the index.
	Staged []string

	target string // what it leads to, through a tag
	made   bool   // by Paddock, and only for as long as it is asked for
}

func newTip(word, id, ref string, more []string) Tip {
	tip := Tip{Ref: ref, ID: id, Kind: api.RefBranch, target: id, made: word == "staged" || word == "edits"}
	switch {
	case word == "staged":
		tip.Staged = more
	case tip.made:
	case word != "commit" || strings.HasPrefix(ref, tags):
		if tip.Kind = api.RefTag; len(more) > 0 {
			tip.target = more[0]
		}
	case strings.HasPrefix(ref, notes):
		tip.Kind = api.RefNotes
	}
	return tip
}

// IsBranch reports whether it is one in the copy too.
func (t Tip) IsBranch() bool { return strings.HasPrefix(t.Ref, heads) }

func (t Tip) rank(current string) int {
	switch {
	case t.Ref == current:
		return 0
	case t.IsBranch():
		return 1
	case t.Kind == api.RefTag:
		return 3
	}
	return 2
}

// checkout parts the name of a linked worktree, which may be empty, from the rest of the ref.
func (t Tip) checkout() (worktree, ref string) {
	if rest, linked := strings.CutPrefix(t.Ref, "worktrees/"); linked {
		worktree, ref, _ = strings.Cut(rest, "/")
		return worktree, ref
	}
	return "", t.Ref
}

// Name is the last part of the name that it comes back under.
func (t Tip) Name() string {
	worktree, name := t.checkout()
	if name == head {
		name = "detached"
	}
	for _, prefix := range []string{heads, tags, notes, "refs/"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			name = rest
			break
		}
	}
	if strings.HasPrefix(t.Ref, stashes+"@{") {
		name = strings.TrimSuffix(name, "}")
	}
	return path.Join(worktree, name)
}

// Describe says what it is in the copy, for a person.
func (t Tip) Describe() string {
	worktree, ref := t.checkout()
	what := "the ref " + ref
	switch {
	case t.IsBranch():
		what = "the branch " + t.Name()
	case strings.HasPrefix(ref, tags):
		what = "the tag " + t.Name()
	case t.Kind == api.RefNotes:
		what = "the notes " + ref
	case ref == stashes:
		what = "stash@{0}"
	case strings.HasPrefix(ref, stashes+"@{"):
		what = strings.TrimPrefix(ref, "refs/")
	case t.Staged != nil:
		what = "staged content"
	case t.made:
		what = "uncommitted edits"
	case ref == head:
		what = "a detached HEAD"
	case strings.HasPrefix(ref, "MERGE_"):
		what = "an unfinished merge"
	case strings.HasPrefix(ref, "rebase-"):
		what = "an unfinished rebase"
	}
	if worktree != "" {
		what += " in the worktree " + worktree
	}
	return fmt.Sprintf("%.200s", what)
}
