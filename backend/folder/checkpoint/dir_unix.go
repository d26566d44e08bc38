//go:build unix

package checkpoint

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// dir is an open folder to scan. No call on it follows a symlink or waits for a pipe.
// It goes below os.Root, whose calls cost several times as much.
type dir struct{ fd int }

func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func openTop(path string) (dir, error) { return dir{unix.AT_FDCWD}.enter(path) }

func (d dir) openAt(name string, flags int) (fd int, err error) {
	err = retry(func() (err error) {
		fd, err = unix.Openat(d.fd, name, flags|unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
		return err
	})
	return fd, err
}

func (d dir) enter(name string) (dir, error) {
	fd, err := d.openAt(name, unix.O_DIRECTORY)
	return dir{fd}, err
}

func (d dir) close() { unix.Close(d.fd) }

func (d dir) names(buffer []byte) (names []string, err error) {
	for {
		var size int
		err := retry(func() (err error) {
			size, err = unix.ReadDirent(d.fd, buffer[:32<<10])
			return err
		})
		if err != nil || size <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:size], -1, names)
	}
}

func statusOf(stat *unix.Stat_t) status {
	s := status{kind: Special, mode: uint16(stat.Mode & 0o7777), stamp: stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.kind, s.linked = File, stat.Nlink > 1
		if stat.Size > pieceSize {
			s.holes = max(stat.Size-stat.Blocks*512, 0)
		}
	case unix.S_IFDIR:
		s.kind = Dir
	case unix.S_IFLNK:
		s.kind, s.mode = Link, 0
	}
	return s
}

func (d dir) stat(name string) (status, error) {
	var stat unix.Stat_t
	err := retry(func() error { return unix.Fstatat(d.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return statusOf(&stat), err
}

func (d dir) readLink(name string, buffer []byte) ([]byte, error) {
	size, err := unix.Readlinkat(d.fd, name, buffer)
	return buffer[:max(size, 0)], err
}

// openFile is a file to scan.
type openFile struct{ fd int }

func (d dir) open(name string) (openFile, error) {
	fd, err := d.openAt(name, 0)
	return openFile{fd}, err
}

func (f openFile) Read(buffer []byte) (size int, err error) {
	err = retry(func() (err error) {
		size, err = unix.Read(f.fd, buffer)
		return err
	})
	switch {
	case err != nil:
		return 0, os.NewSyscallError("read", err)
	case size == 0:
		return 0, io.EOF
	}
	return size, nil
}

func (f openFile) stat() (status, error) {
	var stat unix.Stat_t
	err := retry(func() error { return unix.Fstat(f.fd, &stat) })
	return statusOf(&stat), err
}

func (f openFile) close() { unix.Close(f.fd) }
