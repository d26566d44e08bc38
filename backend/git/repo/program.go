package repo

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// appleGit is on every Mac. Without the command line tools it is no git, and running it opens their installer.
const appleGit = "/usr/bin/git"

// Git prepares the computer's git. If it has none, the command fails with exec.ErrNotFound and starts nothing.
func Git(ctx context.Context, args ...string) *exec.Cmd {
	program, err := FindGit()
	git := exec.CommandContext(ctx, program, args...)
	if err != nil {
		git.Err = err
	}
	return git
}

// FindGit returns the path of the computer's git.
func FindGit() (string, error) {
	return findGit(runtime.GOOS, os.Getenv("PATH"), exec.LookPath, appleTools)
}

// knownTools spares a Mac that has the tools from being asked for each command.
var knownTools atomic.Pointer[string]

// appleTools is the folder of the command line tools, or empty. Asking for it opens nothing.
func appleTools() string {
	if known := knownTools.Load(); known != nil {
		if _, err := os.Stat(filepath.Join(*known, appleGit)); err == nil {
			return *known
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	printed, _ := exec.CommandContext(ctx, "/usr/bin/xcode-select", "--print-path").Output()
	folder := strings.TrimSpace(string(printed))
	if folder != "" {
		knownTools.Store(&folder)
	}
	return folder
}

// findGit passes over Apple's stub, to a git further along the PATH. toolsFolder may name a folder that an upgrade of macOS has emptied.
func findGit(goos, searchPath string, lookPath func(string) (string, error), toolsFolder func() string) (string, error) {
	first, err := lookPath("git")
	if goos != "darwin" || first != appleGit {
		return first, err
	}
	if tools := toolsFolder(); tools != "" {
		if _, err := lookPath(filepath.Join(tools, appleGit)); err == nil {
			return first, nil
		}
	}
	for folder := range strings.SplitSeq(searchPath, ":") {
		if other, err := lookPath(filepath.Join(folder, "git")); err == nil && other != appleGit && filepath.IsAbs(other) {
			return other, nil
		}
	}
	return "git", &exec.Error{Name: "git", Err: exec.ErrNotFound}
}
