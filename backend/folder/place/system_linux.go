package place

import (
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const identityFields = unix.STATX_TYPE | unix.STATX_INO | unix.STATX_BTIME

// Identity stays the same through a rename, and is empty where the disk cannot tell.
// The inode alone would not do, as the next new folder gets that of a deleted one.
func Identity(folder *os.File) string {
	var stat unix.Statx_t
	if unix.Statx(int(folder.Fd()), "", unix.AT_EMPTY_PATH, identityFields, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return ""
	}
	return spell(&stat)
}

func identityAt(path string) (string, error) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT, identityFields, &stat)
	if err != nil || stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		return "", err
	}
	return spell(&stat), nil
}

func spell(stat *unix.Statx_t) string {
	if stat.Mask&unix.STATX_BTIME == 0 {
		return fmt.Sprint(inodeOnly, stat.Ino)
	}
	return fmt.Sprint(stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}

// hold opens a folder for whereIs. It returns nil if it cannot.
func hold(path string) *os.File {
	folder, _ := os.OpenFile(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	return folder
}

func whereIs(folder *os.File) (path string, deleted bool) {
	var stat unix.Stat_t
	if unix.Fstat(int(folder.Fd()), &stat) == nil && stat.Nlink == 0 {
		return "", true
	}
	path, _ = os.Readlink("/proc/self/fd/" + strconv.Itoa(int(folder.Fd()))) // the caller checks it
	return path, false
}
