package gitcopy

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Git clears away a file of this name, should a kill leave it behind.
const temporaryName = "objects/pack/tmp_paddock"

var errNoBundle = errors.New("what the sandbox sent is no bundle")

// Fetch adds to the repository the commit tip.ID with its past, from a bundle that is made inside
// the sandbox. No object reaches it before all are checked. It uses and deletes the folder temporary.
func (r Repository) Fetch(ctx context.Context, temporary string, run Run, tip Tip, known []string) error {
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
	// Another branch of the same apply may have brought it.
	if s.checkWhole(ctx, tip.ID, own) == nil {
		return nil
	}
	// What the person has since pruned must come along.
	if known, err = s.commits(ctx, known); err != nil {
		return err
	}
	bundle, err := os.Create(filepath.Join(s.dir, "bundle"))
	if err != nil {
		return err
	}
	defer bundle.Close()
	if err := run.bundle(ctx, tip.Ref, known, bundle); err != nil {
		return err
	}
	name, err := s.unbundle(ctx, io.NewSectionReader(bundle, 0, maxBundle))
	if err == nil {
		err = s.checkWhole(ctx, tip.ID, own)
	}
	// Git sees a pack once its index is there.
	for _, file := range []string{name + ".pack", name + ".idx"} {
		if err == nil {
			err = r.install(filepath.Join(s.dir, file), file)
		}
	}
	return err
}

// unbundle checks and stores the objects of a bundle, and returns their pack's path. Its refs count for nothing.
func (s scratch) unbundle(ctx context.Context, bundle io.Reader) (string, error) {
	reader := bufio.NewReaderSize(bundle, 1<<20)
	for first := true; ; first = false {
		line, err := reader.ReadSlice('\n')
		if err != nil || first && string(line) != "# v2 git bundle\n" && string(line) != "# v3 git bundle\n" {
			return "", errNoBundle
		}
		if len(line) == 1 {
			break
		}
	}
	var name string
	err := s.each(ctx, reader, '\n', func(line string) { name = cmp.Or(name, strings.TrimPrefix(line, "pack\t")) },
		"index-pack", "--stdin", "--strict", "--fix-thin")
	if err == nil && !objectID.MatchString(name) {
		err = errNoBundle
	}
	return "objects/pack/pack-" + name, err
}

// checkWhole fails unless id is a commit, with all that it needs down to the repository's own commits.
func (s scratch) checkWhole(ctx context.Context, id string, own []string) error {
	var kind strings.Builder
	if err := s.run(ctx, nil, &kind, "cat-file", "-t", id); err != nil || kind.String() != "commit\n" {
		return cmp.Or(ctx.Err(), fmt.Errorf("the sandbox did not send the commit %.12s", id))
	}
	return s.run(ctx, revisions([]string{id}, own), nil, "rev-list", "--objects", "--quiet", "--stdin")
}

func (r Repository) install(from, name string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return r.place(name, source, func(root *os.Root) error {
		if _, err := root.Lstat(name); err == nil {
			return nil // its name is its content's hash
		}
		return root.Rename(temporaryName, name)
	})
}

// place writes content to the temporary file, durably, and has publish give it a name.
func (r Repository) place(name string, content io.Reader, publish func(*os.Root) error) error {
	root, err := os.OpenRoot(r.Common + string(filepath.Separator))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := cmp.Or(root.MkdirAll(filepath.Dir(name), 0o777), root.MkdirAll(filepath.Dir(temporaryName), 0o777)); err != nil {
		return err
	}
	_ = root.Remove(temporaryName) // left by a kill
	file, err := root.OpenFile(temporaryName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer root.Remove(temporaryName) //nolint:errcheck // gone after a rename
	_, err = io.Copy(file, content)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return publish(root)
}
