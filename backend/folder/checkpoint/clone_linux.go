package checkpoint

import (
	"os"

	"golang.org/x/sys/unix"
)

// snapshot returns a nameless clone of a file beside the packs, or nil if the file system makes none.
// Nobody else can write to it, so what is cloned from it is what was hashed.
func (w *packer) snapshot(file source) *os.File {
	if w == nil {
		return nil
	}
	clone, err := os.OpenFile(w.packs.dir, os.O_RDWR|unix.O_TMPFILE, 0o600)
	if err != nil {
		return nil
	}
	if unix.IoctlFileClone(int(clone.Fd()), int(file.Fd())) != nil {
		clone.Close()
		return nil
	}
	return clone
}

// cloneRange makes whole blocks of one file share those of another.
func cloneRange(to *os.File, at int64, from source, offset, size int64) error {
	return unix.IoctlFileCloneRange(int(to.Fd()), &unix.FileCloneRange{
		Src_fd: int64(from.Fd()), Src_offset: uint64(offset), Src_length: uint64(size), Dest_offset: uint64(at),
	})
}

// cloneFile makes a new file that shares the blocks of another, or returns nil.
func cloneFile(parent *os.Root, name string, from *os.File) *os.File {
	file, err := parent.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil
	}
	if unix.IoctlFileClone(int(file.Fd()), int(from.Fd())) != nil {
		file.Close()
		_ = parent.Remove(name) // else it cannot be made anew
		return nil
	}
	return file
}
