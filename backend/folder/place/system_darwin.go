package place

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// Identity stays the same through a rename, and is empty where the disk cannot tell.
func Identity(folder *os.File) string {
	identity, _ := spell(folder.Stat())
	return identity
}

func identityAt(path string) (string, error) { return spell(os.Lstat(path)) }

func spell(info fs.FileInfo, err error) (string, error) {
	if err != nil || !info.IsDir() {
		return "", err
	}
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(stat.Ino, stat.Birthtimespec.Nano()), nil
}
