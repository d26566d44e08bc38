package guard

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"paddock/backend/folder/place"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/internal/bounded"
	"paddock/backend/internal/filetype"
	"paddock/backend/internal/inuse"
	"paddock/backend/internal/subpath"
)

const (
	// maxContent is the size of the largest file that is read and copied. A larger one is parked.
	maxContent = 1 << 20
	// ownPrefix starts the names of all of Paddock's temporary files, such as an undo's. Git runs none of them.
	ownPrefix = ".paddock-"
	// parkedPrefix starts the name of what was made harmless by a rename, and of drafts.
	parkedPrefix = ownPrefix + "aside-"
	// coarsestClock is how long a second change can leave a file's times as they are.
	coarsestClock = 2 * time.Second
)

var (
	errOutside = errors.New("it lies outside the shared folders")
	errSwapped = errors.New("it was replaced while it was being read")
)

// stamp changes when a file does.
type stamp struct {
	mode          fs.FileMode
	size, changed int64
	inode         uint64
}

// ifOldEnough spoils a stamp that is too young to show the next change.
func (s stamp) ifOldEnough() stamp {
	if time.Since(time.Unix(0, s.changed)).Abs() < coarsestClock {
		s.size = -1
	}
	return s
}

// file is a file or a symlink as it was at one moment.
type file struct {
	Mode    fs.FileMode
	Content string // a symlink's target
	// Whole is false if Content is missing: the file is too large, unreadable or special.
	Whole bool
	Sum   string
}

func (f file) isSymlink() bool { return f.Mode&fs.ModeSymlink != 0 }

func wholeFile(mode fs.FileMode, content string) file {
	return file{Mode: mode, Content: content, Whole: true, Sum: digest(fmt.Sprint(mode.Type(), mode&0o100 != 0), content)}
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:16])
}

// disk reaches files by their full paths, but only in these trees: no symlink leads out of one.
type disk map[string]*tree

func (d disk) locate(path string) (*os.Root, string, error) {
	var outermost *tree
	for _, t := range d {
		if subpath.Within(t.path, path) && (outermost == nil || len(t.path) < len(outermost.path)) {
			outermost = t
		}
	}
	if outermost == nil {
		return nil, "", errOutside
	}
	return outermost.root, filepath.Join(".", path[len(outermost.path):]), nil
}

func (d disk) holds(path string) bool {
	_, _, err := d.locate(path)
	return err == nil
}

func (d disk) lstat(path string) (fs.FileInfo, error) {
	root, name, err := d.locate(path)
	if err != nil {
		return nil, err
	}
	return root.Lstat(name)
}

func (d disk) openDir(path string) (*os.File, error) {
	root, name, err := d.locate(path)
	if err != nil {
		return nil, err
	}
	info, err := root.Lstat(name)
	if err != nil || !info.IsDir() {
		return nil, errors.Join(err, errSwapped)
	}
	return openSame(root, name, info)
}

func (d disk) identity(path string) string {
	dir, err := d.openDir(path)
	if err != nil {
		return ""
	}
	defer dir.Close()
	return place.Identity(dir)
}

func openSame(root *os.Root, name string, info fs.FileInfo) (*os.File, error) {
	opened, err := root.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	if now, err := opened.Stat(); err != nil || !os.SameFile(info, now) || filetype.Mode(now).Type() != filetype.Mode(info).Type() {
		opened.Close()
		return nil, errSwapped
	}
	return opened, nil
}

// load fails only if there is nothing of that name, or if it is changing hands.
func load(root *os.Root, name string) (file, error) {
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return file{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(name)
		return wholeFile(fs.ModeSymlink, target), err
	case filetype.IsRegular(info) && info.Size() <= maxContent:
		opened, err := openSame(root, name, info)
		if errors.Is(err, fs.ErrPermission) {
			break
		}
		if err != nil {
			return file{}, err
		}
		defer opened.Close()
		if content, err := bounded.ReadAll(opened, maxContent); !errors.Is(err, bounded.ErrTooLarge) {
			return wholeFile(filetype.Mode(info), string(content)), err
		}
	}
	return file{Mode: filetype.Mode(info), Sum: digest(fmt.Sprint(stampOf(info)))}, nil
}

func parkedName(beside string) string {
	return filepath.Join(filepath.Dir(beside), parkedPrefix+strings.ToLower(rand.Text()[:8]))
}

func rename(root *os.Root, from, to string) error {
	return inuse.Retry(func() error { return root.Rename(from, to) })
}

// put replaces what is at name in one step, and writes through no link, soft or hard.
func put(root *os.Root, name string, f file) error {
	if f.isSymlink() {
		return putSymlink(root, name, f.Content)
	}
	draft, err := atomicfile.CreateAt(root, parkedName(name), f.Mode.Perm())
	if err != nil {
		return err
	}
	defer draft.Discard()
	_ = draft.Chmod(f.Mode.Perm()) // some disks have no modes
	if _, err := draft.WriteString(f.Content); err != nil {
		return err
	}
	return draft.Replace(name)
}

func putSymlink(root *os.Root, name, target string) error {
	draft := parkedName(name)
	if err := root.Symlink(target, draft); err != nil {
		return err
	}
	err := rename(root, draft, name)
	if err != nil {
		_ = root.Remove(draft) // the first failure is the one to report
	}
	return err
}
