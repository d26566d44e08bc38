//go:build unix

package treesize

import (
	"io/fs"
	"syscall"
)

func linkedInode(info fs.FileInfo) (inode uint64, linked bool) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, stat.Nlink > 1
}
