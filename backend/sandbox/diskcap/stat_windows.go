package diskcap

import (
	"hash/fnv"
	"io/fs"
	"os"
	"syscall"
)

const noWait = 0

// factsOf knows a file by its path, as a listing gives no file id here.
func factsOf(path string, info fs.FileInfo) facts {
	hash := fnv.New64a()
	hash.Write([]byte(path))
	made := info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
	return facts{key: key{Inode: hash.Sum64()}, bytes: info.Size(), links: 1, changed: max(made, info.ModTime().UnixNano())}
}

func unwritten(*os.Root, string, int64) int64 { return 0 }
