//go:build unix

package process

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const defaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

var errNoProgram = errors.New("no such program")

// Program is the file that Start would run.
func (spec Spec) Program() (string, error) { return lookPath(spec) }

// lookPath finds the program as the child would. exec.LookPath cannot serve:
// it reads our own PATH and working directory.
func lookPath(spec Spec) (string, error) {
	name := spec.Argv[0]
	if strings.Contains(name, "/") {
		return name, runnable(spec.Dir, name)
	}
	search := defaultPath
	for _, entry := range spec.Env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			search = value
		}
	}
	failure := errNoProgram
	for folder := range strings.SplitSeq(search, ":") {
		candidate := filepath.Join(folder, name)
		err := runnable(spec.Dir, candidate)
		if err == nil {
			return candidate, nil
		}
		if errors.Is(err, fs.ErrPermission) {
			failure = err
		}
	}
	return "", failure
}

// runnable goes by the mode bits, since access(2) answers for the real user,
// who may not be the one that the program runs as.
func runnable(dir, path string) error {
	if dir != "" && !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	var stat unix.Stat_t
	switch {
	case unix.Stat(path, &stat) != nil:
		return errNoProgram
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		return syscall.EISDIR
	case stat.Mode&0o111 == 0:
		return syscall.EACCES
	}
	return nil
}
