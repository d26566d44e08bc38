package checkpoint

import (
	"os"

	"golang.org/x/sys/unix"
)

// joinDiskSync reports whether a syncDisk of any file on the same disk will do for this one.
func joinDiskSync(file *os.File) (disk uint64, joins bool) {
	var stat unix.Stat_t
	var system unix.Statfs_t
	fd := int(file.Fd())
	// FUSE and 9P do not pass syncfs on.
	joins = unix.Fstat(fd, &stat) == nil && unix.Fstatfs(fd, &system) == nil &&
		system.Type != unix.FUSE_SUPER_MAGIC && system.Type != unix.V9FS_MAGIC
	return stat.Dev, joins
}

func syncDisk(file *os.File) error { return unix.Syncfs(int(file.Fd())) }
