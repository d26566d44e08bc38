//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"paddock/backend/api"
	"paddock/backend/internal/ignore"
	"paddock/backend/internal/subpath"
	"paddock/backend/link"
)

// View is a sandbox's file system from within.
type View struct {
	Workdir string
	Shares  []api.Folder
	// Confined keeps everything inside Shares, where there is no container to do so.
	Confined bool
	// Hide are the globs of what no share may show.
	Hide []string
}

// Serve answers one request.
func (v View) Serve(stream *link.Stream, request link.FileRequest) (err error) {
	path := request.Path
	switch {
	case !v.Confined && (path == "~" || strings.HasPrefix(path, "~/")):
		path = link.HomeDir + path[1:]
	case !filepath.IsAbs(path):
		path = v.Workdir + "/" + path
	}
	switch path = filepath.Clean(path); request.Action {
	case link.ListFiles:
		var listing api.FileListing
		if listing, err = v.list(path); err == nil {
			err = stream.Reply(listing)
		}
	case link.MakeFolder:
		if err = v.makeFolder(path); err == nil {
			err = stream.Reply(nil)
		}
	case link.ReadFile:
		err = v.send(stream, path, request.Size)
	case link.WriteFile:
		err = v.receive(stream, path, request.FileUpload)
	default:
		err = api.Errorf(api.CodeUnavailable, "This sandbox was started by an older Paddock.").Then("Stop it and start it again.")
	}
	return explain(path, err)
}

// admit refuses a path that is hidden, or out of bounds. It returns the innermost share around it, if any.
func (v View) admit(path string) (around api.Folder, err error) {
	for _, folder := range v.Shares {
		if relative, found := subpath.Slash.Cut(folder.Path, path); found {
			if relative != "" && ignore.Hidden(v.Hide, relative) {
				return around, api.Errorf(api.CodeForbidden, "%s is hidden from this sandbox.", path).Then("Work with it on the computer itself.")
			}
			if len(folder.Path) > len(around.Path) {
				around = folder
			}
		}
	}
	if v.Confined && around.Path == "" {
		return around, api.Errorf(api.CodeForbidden, "%s is outside the shared folders.", path).
			Then("With host isolation only those can be browsed.")
	}
	return around, nil
}

// resolve returns a path's real place, which must be admitted under both names.
func (v View) resolve(path string) (string, error) {
	if _, err := v.admit(path); err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		_, err = v.admit(resolved)
	}
	return resolved, err
}

// anchor opens the root under which a real path is used, so that a symlink swapped in later cannot lead out of bounds.
func (v View) anchor(path string, writing bool) (root *os.Root, name string, err error) {
	around, err := v.admit(path)
	if err != nil {
		return nil, "", err
	}
	if writing && around.Mode == api.ReadOnly {
		return nil, "", syscall.EROFS
	}
	top := "/"
	for _, folder := range v.Shares {
		if v.Confined && subpath.Slash.Within(folder.Path, path) && (top == "/" || len(folder.Path) < len(top)) {
			top = folder.Path
		}
	}
	root, err = os.OpenRoot(top + "/")
	return root, filepath.Join(".", path[len(top):]), err
}

// open opens a file or a folder. It waits for no pipe, and touches no device.
func (v View) open(path string) (*os.File, fs.FileInfo, error) {
	root, name, err := v.anchor(path, false)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	before, err := root.Lstat(name)
	if err != nil {
		return nil, nil, err
	}
	if kindOf(before) == api.OtherFile {
		return nil, nil, api.Errorf(api.CodeInvalid, "%s is a pipe, a socket or a device, not a file.", path).
			Then("Use the terminal to work with it.")
	}
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil || !os.SameFile(before, info) || kindOf(info) != kindOf(before) {
		file.Close()
		return nil, nil, api.Errorf(api.CodeConflict, "%s was replaced while it was being opened.", path).Then("Try again.")
	}
	return file, info, nil
}

func explain(path string, err error) error {
	if _, done := errors.AsType[*api.Error](err); done || err == nil {
		return err
	}
	errno, isErrno := errors.AsType[syscall.Errno](err)
	switch errno {
	case syscall.ENOENT:
		return api.Errorf(api.CodeNotFound, "%s does not exist in the sandbox.", path).Then("Check the path.")
	case syscall.ENOTDIR:
		return api.Errorf(api.CodeInvalid, "%s needs a folder where there is a file.", path).Then("Check the path.")
	case syscall.EEXIST:
		return api.Errorf(api.CodeConflict, "%s exists already.", path).Then("Replace it, or choose another name.")
	case syscall.ENAMETOOLONG:
		return api.Errorf(api.CodeInvalid, "A name in %.200s is too long.", path).Then("Use one of 255 bytes or fewer.")
	case syscall.EACCES, syscall.EPERM:
		return api.Errorf(api.CodeForbidden, "The sandbox's user has no permission for %s.", path).
			Then("Use another place, or `sudo` in its terminal.")
	case syscall.EROFS:
		return api.Errorf(api.CodeForbidden, "%s is read-only in this sandbox.", path).Then("Choose another folder.")
	case syscall.ENOSPC, syscall.EDQUOT:
		return api.Errorf(api.CodeUnavailable, "There is no disk space left for %s.", path).Then("Delete some files, and try again.")
	}
	if isErrno {
		err = errno
	}
	return api.Errorf(api.CodeInvalid, "%s cannot be used: %v.", path, err).Then("Check the path and the symlinks in it.")
}
