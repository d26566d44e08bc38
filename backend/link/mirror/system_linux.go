package mirror

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// stamp differs after any change to a file, since no program can set a ctime.
type stamp struct {
	inode   uint64
	size    int64
	changed int64
}

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{stat.Ino, stat.Size, stat.Ctim.Nano()}
}

func renameInto(from string, folder *os.File, name string) error {
	return os.NewSyscallError("rename", unix.Renameat(unix.AT_FDCWD, from, int(folder.Fd()), name))
}

// flush returns once all that was written to a folder's disk would outlast a power cut.
func flush(folder string) error {
	opened, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer opened.Close()
	return os.NewSyscallError("syncfs", unix.Syncfs(int(opened.Fd())))
}

func roomIn(folder string) (Room, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(folder, &disk)
	return Room{Size: int64(disk.Blocks) * disk.Frsize, Free: int64(disk.Bavail) * disk.Frsize}, os.NewSyscallError("statfs", err)
}
