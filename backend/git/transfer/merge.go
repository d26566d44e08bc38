package transfer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Merge says how a line of work joins a branch.
type Merge struct {
	// Ours is the branch's commit, and Theirs the tip of the work.
	Ours, Theirs string
	// Squashed is an earlier tip whose work Ours has, although not its commits. It may be empty.
	Squashed string
	Squash   bool
	Message  string
}

// Merge makes the commit that the branch is to move to, and touches no ref and no file. That is Ours if it has all the work.
func (o *Original) Merge(ctx context.Context, m Merge) (commit string, conflicts []string, err error) {
	if o.Contains(ctx, m.Ours, m.Theirs) {
		return m.Ours, nil, nil
	}
	forward := o.Contains(ctx, m.Theirs, m.Ours)
	if forward && !m.Squash {
		return m.Theirs, nil, nil
	}
	before, err := o.Tree(ctx, m.Ours)
	if err != nil {
		return "", nil, err
	}
	var tree string
	if forward {
		tree, err = o.Tree(ctx, m.Theirs)
	} else {
		tree, conflicts, err = o.mergeTrees(ctx, m, before)
	}
	switch {
	case err != nil || len(conflicts) > 0:
		return "", conflicts, err
	case tree == before && (m.Squash || m.Squashed != ""):
		return m.Ours, nil, nil
	case m.Squash:
		commit, err = o.commitTree(ctx, tree, m.Message, m.Ours)
	default:
		commit, err = o.commitTree(ctx, tree, m.Message, m.Ours, m.Theirs)
	}
	return commit, nil, err
}

func (o *Original) mergeTrees(ctx context.Context, m Merge, ourTree string) (tree string, conflicts []string, err error) {
	ours := m.Ours
	if m.Squashed != "" {
		// A commit that no ref keeps tells git what is merged already, or a line that was edited again would conflict with itself.
		if ours, err = o.commitTree(ctx, ourTree, "Squashed", m.Ours, m.Squashed); err != nil {
			return "", nil, err
		}
	}
	output, err := o.git(ctx, nil, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, m.Theirs)
	switch fields := records(output); {
	case len(fields) > 1 && IsID(fields[0]):
		return "", slices.Compact(fields[1:]), nil
	case err == nil && len(fields) == 1:
		return fields[0], nil, nil
	}
	return "", nil, fmt.Errorf("%w; a merge takes git 2.38 or later, and a commit in common", errors.Join(err, ctx.Err()))
}

func (o *Original) commitTree(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return o.git(ctx, strings.NewReader(strings.TrimSpace(message)+"\n"), args...)
}

// MergeText joins two sets of edits to one text, and reports whether they lie in different parts of it.
func MergeText(ctx context.Context, base, ours, theirs string) (merged string, clean bool) {
	dir, err := os.MkdirTemp("", "paddock-merge-")
	if err != nil {
		return "", false
	}
	defer os.RemoveAll(dir)
	var output strings.Builder
	if err = writeFiles(dir, map[string]string{"base": base, "ours": ours, "theirs": theirs}); err == nil {
		variables := []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
		err = runGit(ctx, dir, variables, nil, &output, "merge-file", "--stdout", "--quiet", "ours", "base", "theirs")
	}
	return output.String(), err == nil
}
