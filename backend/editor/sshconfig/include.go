package sshconfig

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	maxSymlinks   = 40
)

// UserConfig is the path of the user's own SSH config.
func UserConfig() string {
	folder, _ := os.UserHomeDir() // Paddock does not start without one
	return filepath.Join(folder, ".ssh", "config")
}

// Include is the line that brings Paddock's config into the user's.
func (f Files) Include() string {
	path := filepath.ToSlash(f.path("config"))
	if runtime.GOOS != "windows" { // it is a pattern
		path = strings.NewReplacer("[", `\[`, "*", `\*`, "?", `\?`).Replace(path)
	}
	return `Include "` + path + `"`
}

// IncludedIn reports whether a config has the line where it counts: before any Host or Match.
func (f Files) IncludedIn(path string) bool {
	content, _ := os.ReadFile(path) // AddTo reports a failure
	unquoted := strings.NewReplacer(`"`, "").Replace
	for line := range strings.Lines(strings.TrimPrefix(string(content), byteOrderMark)) {
		if unquoted(strings.TrimSpace(line)) == unquoted(f.Include()) {
			return true
		}
		if words := strings.Fields(strings.ToLower(strings.Replace(line, "=", " ", 1))); len(words) > 0 &&
			(words[0] == "host" || words[0] == "match") {
			break
		}
	}
	return false
}

// AddTo puts the line at the top of a config, and keeps all else of it: its bytes, its mode, and any symlink to it.
func (f Files) AddTo(path string) error {
	if f.IncludedIn(path) {
		return nil
	}
	if err := prepend(path, f.Include()); err != nil {
		return api.Errorf(api.CodeInvalid, "%s was not changed: %v.", path, err).Then("Put this line at its top yourself: %s", f.Include())
	}
	return nil
}

func prepend(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	path, err := target(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() {
			return errors.New("it is not a regular file")
		}
	}
	content, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case bytes.IndexByte(content, 0) >= 0:
		return errors.New("it is not saved as UTF-8")
	}
	rest, marked := bytes.CutPrefix(content, []byte(byteOrderMark))
	if marked {
		line = byteOrderMark + line
	}
	if bytes.Contains(rest, []byte("\r\n")) {
		line += "\r"
	}
	return atomicfile.Write(path, append([]byte(line+"\n"), rest...), mode.Perm())
}

// target follows symlinks, also to a file that does not exist yet.
func target(path string) (string, error) {
	for range maxSymlinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder)
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path // Join would resolve .. by the letter
		}
	}
	return "", errors.New("its symlinks form a loop")
}
