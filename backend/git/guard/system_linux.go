package guard

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{mode: info.Mode(), size: info.Size(), inode: stat.Ino, changed: stat.Ctim.Nano()}
}
