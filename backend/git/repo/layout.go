// Package repo reads what a git repository keeps on disk, and the person's settings.
// Of git it runs only `git config`: other commands would obey settings that an agent can write.
package repo

import (
	"io"
	"os"
	"path/filepath"
	"syscall"

	"paddock/backend/internal/filetype"
	"paddock/backend/internal/gitpointer"
)

const maxPointer = 4096

// Top finds the checkout that a folder is, or lies in.
func Top(folder string) (top string, found bool) {
	for top = folder; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top, true
		}
	}
	return "", false
}

func readPointer(file string) string { return string(ReadPlain(file, maxPointer)) }

// realPath resolves a path that a file in dir names. It returns "" for none.
func realPath(dir, path string) string {
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(filepath.Clean(path)); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// GitDir is the folder that holds the index of the checkout at top.
func GitDir(top string) string {
	if named, ok := gitpointer.GitDir(readPointer(filepath.Join(top, ".git"))); ok {
		return realPath(top, named)
	}
	return filepath.Join(top, ".git")
}

// MainGit returns the main repository's git folder if folder is a linked worktree, or else "".
// An agent can write the .git file and name any repository in it. So the
// repository must name the worktree in turn, which takes access to it.
func MainGit(folder string) string {
	own := GitDir(folder)
	main := filepath.Dir(filepath.Dir(own))
	if filepath.Base(filepath.Dir(own)) != "worktrees" {
		return ""
	}
	if realPath(own, gitpointer.Path(readPointer(filepath.Join(own, "gitdir")))) != filepath.Join(folder, ".git") {
		return ""
	}
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Lstat(filepath.Join(main, name)); err != nil {
			return ""
		}
	}
	return main
}

// ReadPlain returns the start of a regular file, and nothing for a symlink, a pipe or anything else.
func ReadPlain(path string, limit int64) []byte {
	named, err := os.Lstat(path)
	if err != nil || !filetype.IsRegular(named) {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(named, opened) {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(file, limit))
	return content
}
