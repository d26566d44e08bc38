//go:build unix

package sftp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"
)

// Which attributes are present.
const (
	hasSize = 1 << iota
	hasOwner
	hasMode
	hasTimes
)

// attributes are what a client wants a file to have.
type attributes struct {
	present, uid, gid, mode, accessed, modified uint32
	size                                        uint64
}

func (r *request) attributes() (a attributes) {
	if a.present = r.uint32(); a.present&hasSize != 0 {
		a.size = r.uint64()
	}
	if a.present&hasOwner != 0 {
		a.uid, a.gid = r.uint32(), r.uint32()
	}
	if a.present&hasMode != 0 {
		a.mode = r.uint32() & 0o7777
	}
	if a.present&hasTimes != 0 {
		a.accessed, a.modified = r.uint32(), r.uint32()
	}
	return a
}

// modeOr is the mode of something new, before the umask.
func (a attributes) modeOr(usual fs.FileMode) fs.FileMode {
	if a.present&hasMode != 0 {
		return fs.FileMode(a.mode).Perm()
	}
	return usual
}

// apply changes the open file if there is one, which its mode may no longer allow by its path.
func (a attributes) apply(path string, file *os.File) error {
	truncate := func(size int64) error { return os.Truncate(path, size) }
	chown := func(uid, gid int) error { return os.Chown(path, uid, gid) }
	chmod := func(mode uint32) error { return syscall.Chmod(path, mode) }
	if file != nil {
		truncate, chown, chmod = file.Truncate, file.Chown, func(mode uint32) error { return syscall.Fchmod(int(file.Fd()), mode) }
	}
	var err error
	if a.present&hasSize != 0 {
		err = truncate(int64(a.size))
	}
	if a.present&hasOwner != 0 {
		err = errors.Join(err, chown(int(int32(a.uid)), int(int32(a.gid))))
	}
	if a.present&hasMode != 0 {
		err = errors.Join(err, chmod(a.mode))
	}
	if a.present&hasTimes != 0 {
		err = errors.Join(err, os.Chtimes(path, time.Unix(int64(a.accessed), 0), time.Unix(int64(a.modified), 0)))
	}
	return err
}

// attributes gives the time of the last change for the last access too, which most disks do not keep.
func (r reply) attributes(info fs.FileInfo) reply {
	stat, modified := info.Sys().(*syscall.Stat_t), uint32(info.ModTime().Unix())
	return r.uint32(hasSize|hasOwner|hasMode|hasTimes).uint64(uint64(info.Size())).
		uint32(stat.Uid, stat.Gid, uint32(stat.Mode), modified, modified) //nolint:unconvert // macOS has 16 bits
}

func described(info fs.FileInfo, err error) reply {
	if err != nil {
		return status(err)
	}
	return reply{kind: fxpAttrs}.attributes(info)
}

// longName is a file's line in `ls -ln`.
func longName(info fs.FileInfo) string {
	stat, layout := info.Sys().(*syscall.Stat_t), "Jan _2 15:04"
	if time.Since(info.ModTime()).Abs() > 182*24*time.Hour {
		layout = "Jan _2  2006"
	}
	kind := info.Mode().Type().String()
	kind = strings.NewReplacer("L", "l", "Dc", "c", "D", "b", "S", "s").Replace(kind)[:1]
	return fmt.Sprintf("%s%s %4d %-8d %-8d %8d %s %s",
		kind, info.Mode().Perm().String()[1:], stat.Nlink, stat.Uid, stat.Gid, info.Size(), info.ModTime().Format(layout), info.Name())
}
