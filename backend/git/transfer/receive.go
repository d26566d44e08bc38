package transfer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"paddock/backend/internal/atomicfile"
)

// Git clears away a file of this name, should a kill leave it behind.
const temporaryName = "objects/pack/tmp_paddock"

var lfsName = regexp.MustCompile(`^lfs/objects/[0-9a-f]{2}/[0-9a-f]{2}/([0-9a-f]{64})$`)

// Fetch adds to the repository those objects with all that they need, from a pack that is made of a git folder
// inside the sandbox. No object reaches it before all are checked. It uses and deletes the folder temporary.
func (r Repository) Fetch(ctx context.Context, temporary string, run Run, gitFolder string, wanted, known []string) error {
	s, err := r.borrow(temporary)
	defer s.remove()
	if err != nil {
		return err
	}
	refs, err := r.Refs()
	if err != nil {
		return err
	}
	own, err := s.commits(ctx, slices.Collect(maps.Values(refs)))
	if err != nil {
		return err
	}
	// An earlier apply may have brought them.
	if s.checkWhole(ctx, wanted, own) == nil {
		return nil
	}
	// What the person has since pruned must come along.
	if known, err = s.commits(ctx, known); err != nil {
		return err
	}
	pack, err := os.Create(filepath.Join(s.dir, "incoming"))
	if err != nil {
		return err
	}
	defer pack.Close()
	if err := run.pack(ctx, gitFolder, wanted, known, pack); err != nil {
		return err
	}
	name, err := s.index(ctx, io.NewSectionReader(pack, 0, maxPack))
	if err == nil {
		err = s.checkWhole(ctx, wanted, own)
	}
	// Git sees a pack once its index is there.
	for _, file := range []string{name + ".pack", name + ".idx"} {
		if err == nil {
			err = r.install(filepath.Join(s.dir, file), file)
		}
	}
	return err
}

// index checks and stores the objects of a pack, and returns its path.
func (s scratch) index(ctx context.Context, pack io.Reader) (string, error) {
	var name string
	err := s.each(ctx, pack, '\n', func(line string) { name = cmp.Or(name, strings.TrimPrefix(line, "pack\t")) },
		"index-pack", "--stdin", "--strict", "--fix-thin")
	if err == nil && !objectID.MatchString(name) {
		err = errors.New("what the sandbox sent is no pack")
	}
	return "objects/pack/pack-" + name, err
}

// checkWhole fails unless the objects are there, with all that they need down to the repository's own commits.
func (s scratch) checkWhole(ctx context.Context, ids, own []string) error {
	if err := s.run(ctx, revisions(ids, own), nil, "rev-list", "--objects", "--quiet", "--stdin"); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("the sandbox did not send all of them: %w", err))
	}
	return nil
}

func (r Repository) install(from, name string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := r.addFile(name, writing(source)); !errors.Is(err, errTaken) {
		return err
	}
	return nil // its name is its content's hash
}

// IsLFS reports whether a file of a git folder is content that Git LFS stores.
func IsLFS(name string) bool { return lfsName.MatchString(name) }

// AddLFS stores such a file, unless the repository has it. It passes over one that is not what its name says, as Git LFS would.
func (r Repository) AddLFS(name string, write func(io.Writer) error) error {
	match, sum := lfsName.FindStringSubmatch(name), sha256.New()
	if match == nil || exists(r.Common, name) {
		return nil
	}
	errMisnamed := errors.New("its content has another hash")
	err := r.addFile(name, func(to io.Writer) error {
		err := write(io.MultiWriter(to, sum))
		if err == nil && fmt.Sprintf("%x", sum.Sum(nil)) != match[1] {
			return errMisnamed
		}
		return err
	})
	if errors.Is(err, errMisnamed) || errors.Is(err, errTaken) {
		return nil
	}
	return err
}

func writing(content io.Reader) func(io.Writer) error {
	return func(to io.Writer) error {
		_, err := io.Copy(to, content)
		return err
	}
}

// errTaken is apart from the fs.ErrExist of a file that lies where a folder should be.
var errTaken = fmt.Errorf("%w", fs.ErrExist)

// addFile makes a file in the repository, and fails with errTaken rather than replace one.
func (r Repository) addFile(name string, write func(io.Writer) error) error {
	root, err := os.OpenRoot(r.Common + string(filepath.Separator))
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range []string{name, temporaryName} {
		if err := root.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
	}
	_ = root.Remove(temporaryName) // left by a kill
	draft, err := atomicfile.CreateAt(root, temporaryName, 0o666)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := write(draft); err != nil {
		return err
	}
	if err = draft.Add(name); errors.Is(err, fs.ErrExist) {
		return errTaken
	}
	return err
}
