//go:build unix

package program

import (
	"os"
	"slices"
	"syscall"
)

// become keeps the process's id, its name in the process list, and whatever waits for it.
func become(path string, args []string) error {
	return syscall.Exec(path, slices.Concat(os.Args[:1], args), os.Environ())
}

// trusted reports whether a file belongs to root, to this user, or to whoever could alter paddock anyway.
func trusted(path, paddock string) bool {
	owner := func(info os.FileInfo, err error) int {
		if err != nil {
			return -1
		}
		return int(info.Sys().(*syscall.Stat_t).Uid)
	}
	found := owner(os.Lstat(path))
	return found >= 0 && slices.Contains([]int{0, os.Geteuid(), owner(os.Stat(paddock))}, found)
}
