package gitguard

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{mode: info.Mode(), size: info.Size(), inode: stat.Ino, changed: stat.Ctim.Nano()}
}

// identityOf stays the same through a rename, and is empty where the disk cannot tell.
// The inode alone would not do, as the next new folder gets that of a deleted one.
func identityOf(dir *os.File) string {
	var stat unix.Statx_t
	if unix.Statx(int(dir.Fd()), "", unix.AT_EMPTY_PATH, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return ""
	}
	return fmt.Sprint(stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}
