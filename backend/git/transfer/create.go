package transfer

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/internal/inuse"
)

// Create makes a git folder where there is none, whole or not at all, for a repository that the agent began.
// Its settings are Paddock's own, and it has no hooks. The id shows its hash format.
// Fill adds the objects and refs, and returns the branch to be on, if any.
func Create(ctx context.Context, path, id string, shallow []string, fill func(Repository) (branch string, err error)) error {
	unfinished := path + ".paddock-unfinished"
	defer os.RemoveAll(unfinished)
	files := map[string]string{head: "ref: refs/heads/main\n", "config": "[core]\n\trepositoryformatversion = 0\n\tbare = false\n"}
	if len(id) > 40 {
		files["config"] = "[core]\n\trepositoryformatversion = 1\n\tbare = false\n[extensions]\n\tobjectformat = sha256\n"
	}
	if len(shallow) > 0 {
		files["shallow"] = strings.Join(shallow, "\n") + "\n"
	}
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	if err := writeFiles(unfinished, files, "objects/pack", heads, tags); err != nil {
		return err
	}
	branch, err := fill(Repository{Own: unfinished, Common: unfinished})
	if err == nil && branch != "" {
		err = writeFiles(unfinished, map[string]string{head: "ref: " + heads + branch + "\n"})
	}
	if err == nil && branch != "" {
		// Without an index, git would show every file as deleted and as new.
		err = runGit(ctx, unfinished, []string{"GIT_DIR=" + unfinished}, nil, nil, "read-tree", head)
	}
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fs.ErrExist
	}
	return inuse.Retry(func() error { return os.Rename(unfinished, path) })
}

// CheckWay fails unless a path below a folder is reached through plain folders alone, as far as it exists.
func CheckWay(folder, relative string) (there bool, err error) {
	for name := range strings.SplitSeq(relative, "/") {
		folder = filepath.Join(folder, name)
		switch info, err := os.Lstat(folder); {
		case errors.Is(err, fs.ErrNotExist):
			return false, nil
		case err != nil:
			return false, err
		case !info.IsDir():
			return true, &fs.PathError{Op: "open", Path: folder, Err: errors.New("it is a file or a link")}
		}
	}
	return true, nil
}
