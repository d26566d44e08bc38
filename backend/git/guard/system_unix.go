//go:build unix

package guard

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// readFlags keep an open from waiting for a pipe.
const readFlags = os.O_RDONLY | unix.O_NONBLOCK | unix.O_NOCTTY

// entriesOf lists a folder. A File that comes from a Root would stat every entry.
func entriesOf(dir *os.File) ([]fs.DirEntry, error) {
	fd, err := unix.FcntlInt(dir.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	plain := os.NewFile(uintptr(fd), dir.Name())
	defer plain.Close()
	return plain.ReadDir(-1)
}
