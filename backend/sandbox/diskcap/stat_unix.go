//go:build unix

package diskcap

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func factsOf(_ string, info fs.FileInfo) facts {
	stat := info.Sys().(*syscall.Stat_t)
	//nolint:unconvert // the types differ by system
	return facts{key: key{uint64(stat.Dev), stat.Ino}, bytes: stat.Blocks * 512, links: int(stat.Nlink), changed: changeTime(stat)}
}

// noWait keeps an open from hanging, should a pipe have taken a file's place.
const noWait = syscall.O_NONBLOCK

// unwritten is the space that a file has reserved, as fallocate does, and not filled.
func unwritten(folder *os.Root, name string, taken int64) int64 {
	file, err := folder.OpenFile(name, os.O_RDONLY|noWait, 0)
	if err != nil {
		return 0
	}
	defer file.Close()
	reserved, known := reservedExtents(file)
	if !known {
		reserved = holesIn(file, taken)
	}
	if reserved < large { // the file system's own records
		return 0
	}
	return min(reserved, taken)
}

// holesIn is the part of what a file takes that holds no data.
func holesIn(file *os.File, taken int64) int64 {
	var at int64
	for range 64 { // a file of more pieces was written, not reserved
		start, err := file.Seek(at, unix.SEEK_DATA)
		if errors.Is(err, unix.ENXIO) {
			return taken
		}
		if err == nil {
			at, err = file.Seek(start, unix.SEEK_HOLE)
		}
		if err != nil {
			break
		}
		taken -= at - start
	}
	return 0
}
