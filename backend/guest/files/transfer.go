//go:build unix

package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/link"
)

// Files up to this size are read before their size is told, since those in /proc and /sys misstate it.
const smallFile = 1 << 20

func (v View) send(stream *link.Stream, path string, limit int64) error {
	resolved, err := v.resolve(path)
	if err != nil {
		return err
	}
	file, info, err := v.open(resolved)
	if err != nil {
		return err
	}
	defer file.Close()
	if info.IsDir() {
		return api.Errorf(api.CodeInvalid, "%s is a folder.", path).Then("Name a file.")
	}
	defer context.AfterFunc(stream.UntilPeerLeaves(context.Background()), func() {
		stream.Close()
		file.Close()
	})()
	size, content := info.Size(), io.Reader(file)
	if size <= smallFile {
		all, err := io.ReadAll(io.LimitReader(file, 2*smallFile))
		if err != nil {
			return err
		}
		size, content = int64(len(all)), bytes.NewReader(all)
	}
	if limit > 0 {
		size = min(size, limit)
	}
	if err := stream.Reply(size); err != nil {
		return err
	}
	sent, err := io.CopyBuffer(stream.Writer(api.ChannelStdout), io.LimitReader(content, size), make([]byte, 64<<10))
	if err == nil && sent < size {
		return api.Errorf(api.CodeConflict, "%s became shorter while it was being read.", path).Then("Try again.")
	}
	return err
}

// destination opens the root for a new entry. Its own name is never followed as a symlink.
func (v View) destination(path string) (*os.Root, string, error) {
	if _, err := v.admit(path); err != nil {
		return nil, "", err
	}
	dir, err := v.resolve(filepath.Dir(path))
	if err != nil {
		return nil, "", explain(filepath.Dir(path), err)
	}
	return v.anchor(filepath.Join(dir, filepath.Base(path)), true)
}

func (v View) makeFolder(path string) error {
	resolved, err := v.resolve(path)
	if err == nil {
		if info, err := os.Stat(resolved); err == nil && !info.IsDir() {
			return syscall.ENOTDIR
		}
		return nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := v.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	root, name, err := v.destination(path)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Mkdir(name, 0o777)
}

// receive writes to a draft, so that an upload that breaks off leaves all as it was.
func (v View) receive(stream *link.Stream, path string, upload api.FileUpload) error {
	if resolved, err := v.resolve(path); err == nil {
		if info, err := os.Stat(resolved); err == nil && info.IsDir() {
			return api.Errorf(api.CodeInvalid, "%s is a folder, which a file cannot replace.", path).Then("Choose another name.")
		}
	}
	root, name, err := v.destination(path)
	if err != nil {
		return err
	}
	defer root.Close()
	old, err := root.Lstat(name)
	switch {
	case err == nil && !upload.Replace:
		return syscall.EEXIST
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	mode := fs.FileMode(0o666)
	if upload.Executable {
		mode = 0o777
	}
	draft, err := atomicfile.Create(root, name, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if old != nil && old.Mode().IsRegular() {
		_ = draft.Chmod(old.Mode().Perm() | mode&0o100) // some disks have no modes
	}
	if err := stream.Reply(nil); err != nil {
		return err
	}
	if _, err := io.Copy(draft, stream.Reader(upload.Size)); err != nil {
		return err
	}
	publish := draft.Add
	if upload.Replace {
		publish = draft.Replace
	}
	if err := publish(name); err != nil {
		return err
	}
	return stream.Reply(nil)
}
