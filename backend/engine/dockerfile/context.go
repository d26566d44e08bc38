package dockerfile

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"paddock/backend/internal/bounded"
	"paddock/backend/internal/filetype"
	"paddock/backend/internal/spelling"
	"paddock/backend/text/quantity"
)

// What one build may copy.
const (
	maxBytes   = 1 << 30
	maxEntries = 100_000
)

// Source says where a build's files are.
type Source struct {
	// Root is the shared folder. No link leads out of it.
	Root *os.Root
	// Dir is the context in it, and Dockerfile the file, with slashes.
	Dir, Dockerfile string
	// KeptOut is true of a path in Root that the sandbox may not read.
	KeptOut func(name string) bool
}

// Context packs the files that a build copies. The same files give the same archive.
type Context struct {
	Source
	archive          *tar.Writer
	ignored          *patternmatcher.PatternMatcher
	sources, entries int
	bytes            int64
}

// NewContext writes its archive to w, until it is closed.
func NewContext(source Source, w io.Writer) (*Context, error) {
	c := &Context{Source: source, archive: tar.NewWriter(w)}
	rules, err := bounded.ReadFile(c.Root, c.Dockerfile+".dockerignore", 64<<10)
	if errors.Is(err, fs.ErrNotExist) {
		rules, err = bounded.ReadFile(c.Root, path.Join(c.Dir, ".dockerignore"), 64<<10)
	}
	var patterns []string
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		patterns, err = ignorefile.ReadAll(bytes.NewReader(rules))
	}
	if err == nil {
		c.ignored, err = patternmatcher.New(patterns)
	}
	if err != nil {
		return nil, fmt.Errorf("its .dockerignore cannot be read: %w", err)
	}
	return c, nil
}

// Close ends the archive.
func (c *Context) Close() error { return c.archive.Close() }

// add packs what a COPY's source matches, and returns the names of that in the archive.
func (c *Context) add(source string) (names []string, err error) {
	matches := []string{path.Join(c.Dir, path.Clean("/"+source))}
	pattern := strings.ContainsAny(source, "*?[")
	if pattern {
		if matches, err = fs.Glob(c.Root.FS(), matches[0]); err != nil {
			return nil, err
		}
	}
	for _, match := range matches {
		name, before := c.nextName(match), c.entries
		if err := c.addTree(match, name); err != nil {
			return nil, err
		}
		if c.entries > before {
			names = append(names, name)
		} else if !pattern {
			return nil, fmt.Errorf("%s is ignored, hidden or holds keys, so it is not copied", match)
		}
	}
	return names, nil
}

func (c *Context) nextName(source string) string {
	c.sources++
	return path.Join(strconv.Itoa(c.sources), path.Base(source))
}

func (c *Context) addText(source, text string) (name string, err error) {
	name = c.nextName(path.Clean("/" + source))
	return name, c.write(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(text))}, strings.NewReader(text))
}

// addTree goes by real paths, so that neither a symlink nor another spelling is a way to a file that is kept out.
func (c *Context) addTree(source, name string) error {
	folder, err := filepath.EvalSymlinks(c.Root.Name())
	if err != nil {
		return err
	}
	top, err := filepath.EvalSymlinks(filepath.Join(folder, source))
	if err == nil {
		top, err = filepath.Rel(spelling.OnDisk(folder), spelling.OnDisk(top))
	}
	if err != nil || !filepath.IsLocal(top) {
		return fmt.Errorf("%s is not in the shared folder", source)
	}
	top = filepath.ToSlash(top)
	return fs.WalkDir(c.Root.FS(), top, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		inContext, _ := filepath.Rel(c.Dir, file) // both are relative
		ignored, err := c.ignored.MatchesOrParentMatches(inContext)
		keptOut := strings.Contains("/"+strings.ToLower(file)+"/", "/.git/") || file != "." && c.KeptOut(file)
		switch ignored = ignored && inContext != "."; {
		case err != nil:
			return err
		case entry.IsDir() && (keptOut || ignored && !c.ignored.Exclusions()):
			return fs.SkipDir
		case keptOut || ignored:
			return nil
		}
		below, _ := filepath.Rel(top, file) // it was found there
		return c.addEntry(file, path.Join(name, filepath.ToSlash(below)), entry)
	})
}

func (c *Context) addEntry(file, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm())}
	if filepath.Separator != '/' {
		header.Mode = 0o755 // as Docker has it on Windows, which keeps no such mode
	}
	switch {
	case entry.IsDir():
		header.Typeflag = tar.TypeDir
	case entry.Type() == fs.ModeSymlink:
		header.Typeflag = tar.TypeSymlink
		if header.Linkname, err = c.Root.Readlink(file); err != nil {
			return err
		}
	case filetype.IsRegular(info):
		content, err := c.Root.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		defer content.Close()
		if opened, err := content.Stat(); err != nil || !os.SameFile(info, opened) {
			return fmt.Errorf("%s changed while it was read", file)
		}
		header.Size = info.Size()
		return c.write(header, content)
	default:
		return nil
	}
	return c.write(header, strings.NewReader(""))
}

func (c *Context) write(header *tar.Header, content io.Reader) error {
	if c.entries, c.bytes = c.entries+1, c.bytes+header.Size; c.entries > maxEntries || c.bytes > maxBytes {
		return fmt.Errorf("it copies more than %s or %d files; a .dockerignore can leave some out", quantity.Size(maxBytes), maxEntries)
	}
	header.ModTime = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC) // a checkout's times must not miss the cache
	if err := c.archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := io.CopyN(c.archive, content, header.Size)
	return err
}
