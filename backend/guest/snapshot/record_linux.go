package snapshot

import (
	"archive/tar"
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// A program that is still there after this long was left running by the set-up. Paddock's own looks at a task end sooner.
const lingering = 3 * time.Second

// Run is the guest's link.SnapshotCommand.
func Run(args []string, input io.Reader, output io.Writer) error {
	switch args[0] {
	case link.SnapshotRecord:
		earlier := processes()
		return record("/", input, output, nil, func() error { return awaitEnd(earlier) })
	case link.SnapshotLayer:
		return record("/", input, output, firstNames{}, EndAll)
	case link.SnapshotReceive:
		return receive("/", input)
	case link.SnapshotUnpack:
		return unpack(path.Join(link.BootDir, link.SnapshotFile), args[1:])
	}
	return fmt.Errorf("%q is no %s command", args[0], link.SnapshotCommand)
}

// stamp differs after any change to a file, since no program can set a ctime. That of a folder leaves out what it holds.
type stamp struct {
	mode, uid, gid    uint32
	size              int64
	file              [2]uint64 // its device and inode
	changed, modified unix.Timespec
}

func (s stamp) kind() uint32 { return s.mode & unix.S_IFMT }

// firstNames has the name under which each file is in an archive, to which its other names link.
// An archive that may be unpacked in part has none, and holds each name's content.
type firstNames map[[2]uint64]string

func record(top string, input io.Reader, output io.Writer, held firstNames, settled func() error) error {
	before, after := map[string]stamp{}, map[string]stamp{}
	scan(top, before)
	if _, err := output.Write([]byte{0}); err != nil {
		return err
	}
	var leftOut []string
	if err := json.NewDecoder(input).Decode(&leftOut); err != nil {
		return err
	}
	if err := settled(); err != nil {
		return err
	}
	scan(top, after)
	for name, old := range before {
		switch now, there := after[name]; {
		case there && now == old:
			delete(after, name)
		case !there:
			after[name] = stamp{}
		}
	}
	buffered := bufio.NewWriterSize(output, 256<<10)
	archive := tar.NewWriter(buffered)
	for _, name := range slices.Sorted(maps.Keys(after)) { // a folder before what it holds
		above, changed := after[path.Dir(name)]
		if changed && above.kind() != unix.S_IFDIR || matches(leftOut, name) { // it goes with its folder
			continue
		}
		if err := add(archive, name, after[name], held); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

// matches reports whether a glob names the path, or a folder above it.
func matches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		start, depth := name, strings.Count(glob, "/")
		for strings.Count(start, "/") > depth {
			start = start[:strings.LastIndexByte(start, '/')]
		}
		found, _ := path.Match(glob, start) // a malformed one names nothing
		return found
	})
}

var notFiles = []string{"/proc", "/sys", "/dev", link.RunDir, link.LoginVolume}

// scan passes over what root cannot read or write, which no set-up can change.
func scan(folder string, found map[string]stamp) {
	opened, err := os.Open(folder)
	if err != nil {
		return
	}
	defer opened.Close()
	names, _ := opened.Readdirnames(-1)
	for _, name := range names {
		var stat unix.Stat_t
		full := path.Join(folder, name)
		if slices.Contains(notFiles, full) || unix.Fstatat(int(opened.Fd()), name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
			continue
		}
		switch s := (stamp{mode: stat.Mode, uid: stat.Uid, gid: stat.Gid}); {
		case s.kind() == unix.S_IFSOCK:
		case s.kind() != unix.S_IFDIR:
			s.size, s.changed, s.modified, s.file = stat.Size, stat.Ctim, stat.Mtim, [2]uint64{stat.Dev, stat.Ino}
			found[full] = s
		case !errors.Is(unix.Access(full, unix.W_OK), unix.EROFS):
			found[full] = s
			scan(full, found)
		}
	}
}

func add(archive *tar.Writer, name string, s stamp, held firstNames) (err error) {
	header := &tar.Header{
		Name: name, Mode: int64(s.mode & 0o7777), Uid: int(s.uid), Gid: int(s.gid), ModTime: time.Unix(s.modified.Sec, 0), Format: tar.FormatGNU,
	}
	switch s.kind() {
	case 0:
		header.Typeflag = tar.TypeChar
	case unix.S_IFDIR:
		header.Typeflag = tar.TypeDir
	case unix.S_IFLNK:
		header.Typeflag = tar.TypeSymlink
		if header.Linkname, err = os.Readlink(name); err != nil {
			return err
		}
	case unix.S_IFREG:
		if header.Typeflag, header.Linkname = tar.TypeLink, held[s.file]; header.Linkname == "" {
			if header.Typeflag, header.Size = tar.TypeReg, s.size; held != nil {
				held[s.file] = name
			}
		}
	default:
		return fmt.Errorf("it made the special file %s", name)
	}
	if err := archive.WriteHeader(header); err != nil || header.Size == 0 {
		return err
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.CopyN(archive, file, s.size)
	return err
}

// processes returns the names of those that run, by their ids.
func processes() map[string]string {
	running, proc := map[string]string{}, os.DirFS("/proc")
	stats, _ := fs.Glob(proc, "[0-9]*/stat")
	for _, name := range stats {
		stat, _ := fs.ReadFile(proc, name) // it may have ended
		text := string(stat)
		if from, to := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')'); from < to && !strings.HasPrefix(text[to:], ") Z") {
			running[path.Dir(name)] = text[from+1 : to]
		}
	}
	return running
}

// awaitEnd fails if a program that was not among the earlier ones runs on, since no archive can hold that.
func awaitEnd(earlier map[string]string) error {
	left := processes()
	for deadline := time.Now().Add(lingering); ; time.Sleep(20 * time.Millisecond) {
		now := processes()
		maps.DeleteFunc(left, func(id, _ string) bool { return earlier[id] != "" || now[id] == "" })
		if len(left) == 0 {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("it left %s running", slices.Min(slices.Collect(maps.Values(left))))
		}
	}
}
