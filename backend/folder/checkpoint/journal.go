package checkpoint

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	ownerAll        = 0o700
	temporaryPrefix = ".paddock-restore-"
)

// journal notes, before the fact, each folder that a restore leaves untidy for a
// while: with a temporary file in it, or with more rights than it should have.
type journal struct {
	file      *os.File
	temporary string // how the names of temporary files begin
	noted     map[string]bool
}

func (f *Folder) beginRestore(ctx context.Context, from *Folder) (*writer, error) {
	f.finishRestore()
	if errors.Is(f.checkPath(), fs.ErrNotExist) {
		if err := f.remake(); err != nil {
			return nil, err
		}
	}
	root, err := f.openRoot()
	if err != nil {
		return nil, f.unreadable(err)
	}
	j := &journal{temporary: temporaryPrefix + rand.Text()[:12], noted: map[string]bool{}}
	if j.file, err = os.OpenFile(f.file("journal"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		if _, err = fmt.Fprintln(j.file, j.temporary); err != nil {
			j.file.Close()
			os.Remove(j.file.Name())
		}
	}
	if err != nil {
		root.Close()
		return nil, f.explain(err)
	}
	return &writer{
		ctx: ctx, folder: f, from: from, journal: j, open: []openDir{{Root: root, path: "."}},
		buffers: bufferPool.Get().(*buffers), syncer: newSyncer(), kept: map[string]error{},
	}, nil
}

// note records the mode that a folder is to end with. Unless forced, the first note stands.
func (j *journal) note(path string, mode uint16, force bool) error {
	if j.noted[path] && !force {
		return nil
	}
	_, err := fmt.Fprintf(j.file, "%o %q\n", mode, path)
	j.noted[path] = err == nil
	return err
}

// finishRestore tidies up after a restore that was killed.
func (f *Folder) finishRestore() {
	_ = f.tidyUp() // it is tried again while the journal is there
}

// tidyUp leaves the folders in the journal as they should be, durably.
func (f *Folder) tidyUp() error {
	data, err := os.ReadFile(f.file("journal"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	root, err := f.openRoot()
	if err != nil {
		return err
	}
	defer root.Close()
	temporary, notes, _ := strings.Cut(string(data), "\n")
	modes := map[string]uint16{}
	for line := range strings.Lines(notes) {
		var path string
		var mode uint16
		if _, err := fmt.Sscanf(line, "%o %q\n", &mode, &path); err == nil && strings.HasPrefix(temporary, temporaryPrefix) {
			modes[path] = mode
		}
	}
	folders := newSyncer()
	for _, path := range slices.Backward(slices.SortedFunc(maps.Keys(modes), ComparePaths)) {
		tidy(root, strings.Split(path, "/"), temporary, modes[path], folders)
	}
	if err := folders.wait(); err != nil {
		return err
	}
	return os.Remove(f.file("journal"))
}

func tidy(at *os.Root, names []string, temporary string, mode uint16, folders *syncer) {
	if len(names) > 0 {
		if inner, err := enter(at, names[0]); err == nil {
			tidy(inner, names[1:], temporary, mode, folders)
			inner.Close()
		}
		return
	}
	if folder, err := at.Open("."); err == nil {
		defer folders.add(folder)
		held, _ := folder.Readdirnames(-1) // what is missed stays
		for _, name := range held {
			if strings.HasPrefix(name, temporary) {
				_ = at.Remove(name)
			}
		}
	}
	// Any other mode is one that the person has set since.
	if info, err := at.Stat("."); err == nil && mode&ownerAll != ownerAll && unixMode(info.Mode()) == mode|ownerAll {
		_ = at.Chmod(".", fileMode(mode))
	}
}
