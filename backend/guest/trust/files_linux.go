package trust

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/atomicfile"
	"paddock/backend/link"
)

// No list of authorities comes near this size.
const maxList = 4 << 20

// read gives nothing of a file that could hold the start up.
func read(path string) []byte {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxList {
		return nil
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file, content); err != nil {
		return nil
	}
	return content
}

// update changes or makes a list of the sandbox's own, if it can. A full disk is no reason not to start, or to damage the list.
func update(root, path string, content []byte) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if isOwn(root, path) && !bytes.Equal(read(path), content) {
		_ = replace(path, content)
	}
}

// isOwn is false in a shared folder: the computer must never come to trust the relay.
func isOwn(root, path string) bool {
	mount := mountOf(path)
	return mount != 0 && (mount == mountOf(root) || mount == mountOf(filepath.Join(root, link.HomeDir)))
}

// mountOf identifies the mount that has a path, or would have it. It is 0 before Linux 5.8.
func mountOf(path string) uint64 {
	var facts unix.Statx_t
	if err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_MNT_ID, &facts); errors.Is(err, unix.ENOENT) && path != filepath.Dir(path) {
		return mountOf(filepath.Dir(path))
	}
	return facts.Mnt_id
}

func replace(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	draft, err := atomicfile.Create(folder, filepath.Base(path), 0o644)
	if err != nil {
		return err
	}
	defer draft.Discard()
	draft.Unsynced = true // the start waits for this
	if _, err := draft.Write(content); err != nil {
		return err
	}
	if old := (unix.Stat_t{}); unix.Stat(path, &old) == nil {
		if err := draft.Chown(int(old.Uid), int(old.Gid)); err != nil {
			return err
		}
	}
	return draft.Replace(filepath.Base(path))
}
