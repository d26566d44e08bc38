//go:build unix

package checkpoint

import (
	"errors"
	"io"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

func allowHoles(*os.File) {}

// nextData skips the hole at an offset, if the file system knows of one.
func nextData(file source, offset int64) int64 {
	start, err := unix.Seek(int(file.Fd()), offset, unix.SEEK_DATA)
	switch {
	case errors.Is(err, unix.ENXIO):
		return math.MaxInt64
	case err != nil:
		return offset
	}
	return start
}

func (f openFile) Fd() uintptr { return uintptr(f.fd) }

func (f openFile) ReadAt(buffer []byte, offset int64) (size int, err error) {
	for size < len(buffer) {
		count, err := unix.Pread(f.fd, buffer[size:], offset+int64(size))
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return size, os.NewSyscallError("read", err)
		case count == 0:
			return size, io.EOF
		default:
			size += count
		}
	}
	return size, nil
}
