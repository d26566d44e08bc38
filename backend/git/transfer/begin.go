package transfer

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// SentRefs holds, in a copy, the person's branches as they were last sent.
const SentRefs = "refs/remotes/computer/"

// Status is how the person's folder differs from a commit.
type Status struct {
	// Differing are the paths that hold anything else than the commit does, but for those that git ignores.
	Differing []string
	// Ignored are those that a rule names. A folder ends in a slash.
	Ignored []string
}

// Status compares the folder with a commit, and writes nothing to the repository.
func (o *Original) Status(ctx context.Context, commit string) (status Status, err error) {
	if err = copyIndex(o.Own, o.scratch.dir); err == nil {
		err = writeFiles(o.scratch.dir, map[string]string{head: commit + "\n"})
	}
	if err != nil {
		return status, err
	}
	checkout := files{o, o.Folder, filepath.Join(o.scratch.dir, "index")}
	listed, err := checkout.git(ctx, nil,
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty")
	if err != nil {
		return status, err
	}
	for _, record := range records(listed) {
		if path := record[3:]; record[0] == '!' {
			status.Ignored = append(status.Ignored, path)
		} else {
			status.Differing = append(status.Differing, strings.TrimSuffix(path, "/"))
		}
	}
	// Git does not look at what it was told to take as unchanged, or to leave out of the checkout.
	listed, err = checkout.git(ctx, nil, "ls-files", "-v", "-z")
	for _, record := range records(listed) {
		if record[0] != 'H' {
			status.Differing = append(status.Differing, record[2:])
		}
	}
	status.Differing = slices.Compact(slices.Sorted(slices.Values(status.Differing)))
	return status, err
}

// Uncommitted names the content of those paths that differ from a commit, for Move.Included.
func (o *Original) Uncommitted(ctx context.Context, commit string, paths []string) (map[string]string, error) {
	return o.onDisk(ctx, commit, slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return exists(o.Folder, filepath.Join(filepath.FromSlash(path), ".git"))
	}))
}

// Beginning is how a fresh copy is put on a branch of its own.
type Beginning struct {
	Branch, Commit string
	// Base is the branch that it began from, and may be empty.
	Base, BaseCommit string
	// Write are the paths that get the commit's content, if it has any.
	Write []string
	// Exclude are the paths that git is to ignore in the copy, whatever the commit's rules say.
	Exclude []string
}

var patternEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")

// Begin does that to the copy in a folder, which no agent has touched yet.
func (o *Original) Begin(ctx context.Context, folder string, b Beginning) error {
	git := filepath.Join(folder, ".git")
	copied := files{o, folder, filepath.Join(git, "index")}
	if _, err := copied.git(ctx, nil, "read-tree", "--no-sparse-checkout", b.Commit); err != nil {
		return err
	}
	listed, err := copied.git(ctx, nil, "ls-files", "-z")
	if err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, path := range b.Write {
		wanted[path] = true
	}
	tracked := slices.DeleteFunc(records(listed), func(path string) bool { return !wanted[path] })
	if _, err := copied.git(ctx, pathList(tracked), "checkout-index", "--force", "-z", "--stdin"); err != nil {
		return err
	}
	exclude, err := read(o.Common, "info/exclude", maxMetaFile)
	if err != nil {
		return err
	}
	for _, path := range b.Exclude {
		exclude = append(exclude, "\n/"+patternEscaper.Replace(path)...)
	}
	written := map[string]string{
		head: "ref: " + heads + b.Branch + "\n", heads + b.Branch: b.Commit + "\n", "info/exclude": string(exclude) + "\n",
	}
	if b.Base != "" {
		written[SentRefs+b.Base] = b.BaseCommit + "\n"
	}
	return writeFiles(git, written)
}
