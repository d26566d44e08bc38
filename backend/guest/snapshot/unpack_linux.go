package snapshot

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// Writers take this many neighbouring files at a time, since the kernel makes those in one folder take turns.
const batchSize = 128

type entry struct {
	*tar.Header
	content []byte
}

// unpacker writes each file anew, so that nothing is shared with the archive.
type unpacker struct {
	asRoot  bool
	writers errgroup.Group
	batch   []entry
	// closed are the folders that get their mode last, since it would keep their files out.
	closed []*tar.Header
	// links are made once their files are written.
	links []*tar.Header
}

// receive unpacks the archives that the input holds, each compressed on its own. They pass through a file in folder, which unpack maps.
func receive(folder string, input io.Reader) error {
	archive, err := os.CreateTemp(folder, ".paddock-layer-")
	if err != nil {
		return err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()
	for packed := bufio.NewReaderSize(input, 256<<10); ; {
		layer, err := gzip.NewReader(packed)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		layer.Multistream(false)
		size, err := io.Copy(io.NewOffsetWriter(archive, 0), layer)
		if err = cmp.Or(err, archive.Truncate(size)); err == nil {
			err = unpack(archive.Name(), nil)
		}
		if err != nil {
			return err
		}
	}
}

// unpack takes all of an archive, or with prefixes only the paths that begin with one.
func unpack(archive string, prefixes []string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	mapped, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return os.NewSyscallError("mmap", err)
	}
	defer unix.Munmap(mapped) //nolint:errcheck // it cannot fail
	defer unix.Umask(unix.Umask(0))
	u := &unpacker{asRoot: os.Geteuid() == 0}
	u.writers.SetLimit(min(runtime.NumCPU(), 8))
	err = u.read(mapped, prefixes)
	u.flush()
	err = errors.Join(err, u.writers.Wait())
	for _, link := range u.links {
		err = errors.Join(err, replacing(link.Name, func() error { return os.Link(link.Linkname, link.Name) }))
	}
	for _, folder := range slices.Backward(u.closed) {
		err = errors.Join(err, unix.Chmod(folder.Name, uint32(folder.Mode)))
	}
	return err
}

func (u *unpacker) read(mapped []byte, prefixes []string) error {
	rest := bytes.NewReader(mapped)
	for archive := tar.NewReader(rest); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Size > int64(rest.Len()):
			return io.ErrUnexpectedEOF
		}
		wanted := func(prefix string) bool {
			return strings.HasPrefix(header.Name, prefix) || header.Typeflag == tar.TypeDir && strings.HasPrefix(prefix, header.Name+"/")
		}
		switch {
		case len(prefixes) > 0 && !slices.ContainsFunc(prefixes, wanted):
		case header.Typeflag == tar.TypeChar:
			err = os.RemoveAll(header.Name)
		case header.Typeflag == tar.TypeLink:
			u.links = append(u.links, header)
		case header.Typeflag == tar.TypeDir:
			err = u.makeFolder(header)
		default:
			if u.batch = append(u.batch, entry{header, mapped[len(mapped)-rest.Len():][:header.Size]}); len(u.batch) == batchSize {
				u.flush()
			}
		}
		if err != nil {
			return &os.PathError{Op: "unpack", Path: header.Name, Err: err}
		}
	}
}

func (u *unpacker) flush() {
	batch := u.batch
	u.batch = nil
	u.writers.Go(func() error {
		for _, e := range batch {
			if err := replacing(e.Name, func() error { return u.write(e) }); err != nil {
				return &os.PathError{Op: "unpack", Path: e.Name, Err: err}
			}
		}
		return nil
	})
}

// replacing tries create once more after it has cleared the way.
func replacing(name string, create func() error) error {
	err := create()
	switch {
	case errors.Is(err, unix.EEXIST):
		err = os.RemoveAll(name)
	case errors.Is(err, unix.ENOENT): // its folder was there before the set-up, but only in the sandbox that ran it
		err = os.MkdirAll(path.Dir(name), 0o755)
	default:
		return err
	}
	if err != nil {
		return err
	}
	return create()
}

func (u *unpacker) makeFolder(header *tar.Header) error {
	const open = 0o700
	mode := uint32(header.Mode)
	late := mode&open != open || mode&unix.S_ISGID != 0
	err := replacing(header.Name, func() error {
		err := unix.Mkdir(header.Name, mode|open)
		if errors.Is(err, unix.EEXIST) {
			if info, missing := os.Lstat(header.Name); missing == nil && info.IsDir() {
				late, err = true, nil
			}
		}
		return err
	})
	if late {
		u.closed = append(u.closed, header)
	}
	if err != nil || !u.asRoot {
		return err
	}
	return unix.Lchown(header.Name, header.Uid, header.Gid)
}

func (u *unpacker) write(e entry) error {
	if e.Typeflag == tar.TypeSymlink {
		if err := unix.Symlink(e.Linkname, e.Name); err != nil || !u.asRoot {
			return err
		}
		return unix.Lchown(e.Name, e.Uid, e.Gid)
	}
	// Not os.OpenFile, whose poller costs four more system calls for each file.
	fd, err := unix.Open(e.Name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, uint32(e.Mode&0o777))
	if err != nil {
		return err
	}
	for rest := e.content; len(rest) > 0 && err == nil; {
		var written int
		written, err = unix.Write(fd, rest)
		rest = rest[max(written, 0):]
	}
	if err == nil && u.asRoot && e.Uid|e.Gid != 0 {
		err = unix.Fchown(fd, e.Uid, e.Gid)
	}
	if err == nil && e.Mode&^0o777 != 0 {
		err = unix.Fchmod(fd, uint32(e.Mode))
	}
	if err = errors.Join(err, unix.Close(fd)); err != nil {
		return err
	}
	modified := unix.Timespec{Sec: e.ModTime.Unix()} // a build tool compares these
	return unix.UtimesNano(e.Name, []unix.Timespec{modified, modified})
}
