package gitguard

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{mode: info.Mode(), size: info.Size(), inode: stat.Ino, changed: stat.Ctimespec.Nano()}
}

func identityOf(dir *os.File) string {
	info, err := dir.Stat()
	if err != nil {
		return ""
	}
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(stat.Ino, stat.Birthtimespec.Nano())
}
