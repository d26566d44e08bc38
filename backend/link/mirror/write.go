package mirror

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"
)

// outcome is what has become of one change.
type outcome byte

const (
	done outcome = iota
	// stale is a change of which one side has changed again. The next report tells how.
	stale
	// blocked is one that its folder's own changes rule out, and failed one that the disk has refused.
	blocked
	failed
)

var errStale = errors.New("it has changed meanwhile")

// send writes the new content of each change's file, in just the size that the change names, whatever has become of the file.
func (t *Tree) send(changes []Change, to io.Writer) error {
	for _, change := range changes {
		if !change.New.isFile() {
			continue
		}
		var sent int64
		if file, err := openFile(t.root, change.Path); err == nil {
			sent, _ = copyAtMost(to, file, change.New.Size) // if it is the stream that fails, it does so again
			file.Close()
		}
		if _, err := copyAtMost(to, zeros{}, change.New.Size-sent); err != nil {
			return err
		}
	}
	return nil
}

type zeros struct{}

func (zeros) Read(buffer []byte) (int, error) {
	clear(buffer)
	return len(buffer), nil
}

// write makes the changes, which are sorted, at the paths that still are as they expect. It reads all that send has written.
// failure is the first refusal of the disk's, and err the stream's.
func (t *Tree) write(changes []Change, content io.Reader) (outcomes []outcome, failure, err error) {
	outcomes = make([]outcome, len(changes))
	note := func(i int, err error) {
		switch {
		case err == nil:
		case errors.Is(err, errStale):
			outcomes[i] = stale
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.EISDIR):
			outcomes[i] = blocked
		default:
			if outcomes[i] = failed; failure == nil {
				failure = err
			}
		}
	}
	for i, change := range slices.Backward(changes) {
		if change.makesWay() {
			note(i, t.remove(change))
		}
	}
	for i, change := range changes {
		rest := &io.LimitedReader{R: content, N: change.New.Size}
		if change.New.exists() && outcomes[i] == done {
			note(i, t.put(change, rest))
		}
		if _, err := io.CopyN(io.Discard, rest, rest.N); err != nil {
			return nil, nil, err
		}
	}
	return outcomes, failure, nil
}

// makesWay is true if the old entry has to be removed, as no rename can replace it.
func (c Change) makesWay() bool {
	return c.Old.exists() && (!c.New.exists() || c.Old.Mode.IsDir() != c.New.Mode.IsDir())
}

// expect returns the folder of a path that has that entry now.
func (t *Tree) expect(name string, entry Entry) (parent *node, err error) {
	if !fs.ValidPath(toValid(name)) || name == "." {
		return nil, fs.ErrInvalid
	}
	if err := t.examine(name, false); err != nil {
		return nil, err
	}
	if parent = t.find(path.Dir(name)); parent == nil || !parent.Mode.IsDir() {
		return nil, fs.ErrNotExist
	}
	if cmp.Or(parent.children[path.Base(name)], &node{}).Entry != entry {
		return nil, errStale
	}
	return parent, nil
}

// toValid lets fs.ValidPath judge a name that is not UTF-8.
func toValid(name string) string { return string([]rune(name)) }

func (t *Tree) remove(change Change) error {
	parent, err := t.expect(change.Path, change.Old)
	if err != nil {
		return err
	}
	if err = t.root.Remove(change.Path); err == nil {
		// It is reported only if it makes way for an entry that then fails.
		if t.set(parent, change.Path, Entry{}); !change.New.exists() {
			delete(t.unreported, change.Path)
		}
	}
	return err
}

func (t *Tree) put(change Change, content io.Reader) error {
	draft := filepath.Join(t.staging, rand.Text())
	defer os.Remove(draft)
	if err := t.prepare(draft, change.New, content); err != nil {
		return err
	}
	// Only now, since a large file takes a while to arrive.
	old := change.Old
	if change.makesWay() {
		old = Entry{}
	}
	parent, err := t.expect(change.Path, old)
	if err == nil {
		err = t.place(draft, change)
	}
	if err == nil {
		t.set(parent, change.Path, change.New)
		delete(t.unreported, change.Path)
	}
	return err
}

func (t *Tree) place(draft string, change Change) error {
	if change.New.Mode.IsDir() {
		// One that was left out until now may be there too.
		if info, err := t.root.Lstat(change.Path); err == nil && info.IsDir() {
			return t.root.Chmod(change.Path, change.New.Mode.Perm())
		}
	}
	folder, err := t.root.Open(path.Dir(change.Path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return renameInto(draft, folder, path.Base(change.Path))
}

func (t *Tree) prepare(draft string, entry Entry, content io.Reader) (err error) {
	switch {
	case entry.Mode.IsDir():
		err = os.Mkdir(draft, 0o700)
	case entry.isFile():
		err = writeFile(draft, entry, content)
	default:
		err = os.Symlink(entry.Content, draft)
	}
	if err == nil && entry.Mode&fs.ModeSymlink == 0 {
		err = os.Chmod(draft, entry.Mode.Perm())
	}
	if err == nil && t.owner >= 0 {
		err = os.Lchown(draft, t.owner, t.owner)
	}
	return err
}

func writeFile(name string, entry Entry, content io.Reader) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash), content)
	if err = errors.Join(err, file.Close()); err == nil && string(hash.Sum(nil)) != entry.Content {
		return errStale
	}
	return err
}
