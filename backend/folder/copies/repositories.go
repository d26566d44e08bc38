package copies

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"paddock/backend/folder/checkpoint"
	gitrepo "paddock/backend/git/repo"
	"paddock/backend/git/transfer"
)

const maxRecordSize = 256 << 20

var worktreeModules = regexp.MustCompile(`((?:^|/)\.git(?:/.*?)??)/worktrees/[^/]+/modules/`)

// repository is a git folder of the copy that has changed in a way that can be work.
type repository struct {
	// path is relative to the copy: .git, lib/.git, or .git/modules/lib.
	path string
	// outside says that it may have a worktree, or its data, outside the copy.
	outside bool
	sent    transfer.Sent
	// lfs is the content that Git LFS has stored since, by its path in the git folder.
	lfs map[string]checkpoint.Entry
}

// counterpart is its path on the computer. A worktree has submodules of its own, whose work goes to the main ones.
func (repo repository) counterpart() string {
	return worktreeModules.ReplaceAllString(repo.path, "$1/modules/")
}

// repositories finds them from the trees alone, so that most looks need no sandbox. Each comes before its submodules.
func (r *review) repositories() (found []repository) {
	var visit func(c checkpoint.Change)
	visit = func(c checkpoint.Change) {
		repo, worked := repository{path: c.Path, lfs: map[string]checkpoint.Entry{}}, false
		if c.New.Kind != checkpoint.Dir {
			// A pointer or a symlink, or what no checkpoint holds: only git can tell.
			repo.outside = c.New.Kind != checkpoint.None
		} else if r.inCopy(c.Path+"/objects").Kind != checkpoint.None {
			inside, err := r.work.Inside(c)
			r.fail(err)
			worked = repo.note(inside)
		}
		if repo.outside = repo.outside || repo.counterpart() != c.Path; worked || repo.outside {
			repo.sent = r.readSent(r.inBase(repo.counterpart()))
			found = append(found, repo)
		}
		if c.New.Kind == checkpoint.Dir {
			r.eachModule(c.Path+"/modules", visit)
			worktrees, err := r.work.Names(r.inCopy(c.Path + "/worktrees"))
			r.fail(err)
			for _, name := range worktrees {
				r.eachModule(c.Path+"/worktrees/"+name+"/modules", visit)
			}
		}
	}
	for _, c := range r.differences() {
		if checkpoint.IsGit(c.Path) {
			visit(c)
		}
	}
	return found
}

// note takes what differs in the git folder, and reports whether any of it can be work.
func (repo *repository) note(inside []checkpoint.Change) (worked bool) {
	for _, c := range inside {
		name := c.Path[len(repo.path)+1:]
		switch first, _, _ := strings.Cut(name, "/"); {
		case c.New.Kind == checkpoint.None:
		case first == "worktrees":
			repo.outside = true
		case transfer.IsLFS(name):
			repo.lfs[name] = c.New
		case first == "objects" || first == "refs" || first == "packed-refs" || first == "reftable":
			worked = true
		}
	}
	return worked
}

// eachModule visits the changed repositories below a folder. A submodule's name may have slashes.
func (r *review) eachModule(folder string, visit func(checkpoint.Change)) {
	names, err := r.work.Names(r.inCopy(folder))
	r.fail(err)
	for _, name := range names {
		at := folder + "/" + name
		switch c := (checkpoint.Change{Path: at, Old: r.inBase(at), New: r.inCopy(at)}); {
		case c.Old == c.New || c.New.Kind != checkpoint.Dir:
		case r.work.IsRepository(c.New):
			visit(c)
		default:
			r.eachModule(at, visit)
		}
	}
}

// readSent reads a git folder as it is in the base, where it never moves on.
func (r *review) readSent(git checkpoint.Entry) transfer.Sent {
	files := map[string][]byte{}
	if git.Kind == checkpoint.Dir {
		r.fail(r.work.Walk(git.Hash, func(name string, entry checkpoint.Entry) {
			if entry.Kind != checkpoint.File || entry.Size > maxRecordSize || !transfer.IsRecord(name) {
				return
			}
			// What cannot be read counts as new.
			if content := new(bytes.Buffer); r.work.Read(entry, content) == nil {
				files[name] = content.Bytes()
			}
		}))
	}
	return transfer.ReadSent(files)
}

// destination is the git folder of the computer that takes a repository's work.
type destination struct {
	transfer.Repository
	refs map[string]string
	// missing says that it is yet to be made.
	missing bool
	refusal string
}

func (c gitSide) destination(repo repository) (d destination) {
	if c.hasArrived() {
		return destination{refusal: c.errElsewhere().Error()}
	}
	var err error
	if d.Repository, d.missing, err = c.locate(repo); err == nil && !d.missing {
		d.refs, err = d.Refs()
	}
	if err != nil {
		return destination{refusal: fmt.Sprintf("%s of %s cannot take them on this computer (%v).", checkpoint.Spell(repo.path), c.Folder, err)}
	}
	return d
}

// locate follows no symlink, and no pointer but that of a worktree at the top which its repository confirms.
func (c gitSide) locate(repo repository) (original transfer.Repository, missing bool, err error) {
	folder, relative := c.Folder, repo.counterpart()
	for at := range steps(relative) {
		name := path.Base(at)
		if why := illegal(c.manager.OS, name); why != "" {
			return original, false, fmt.Errorf("the name %q %s", checkpoint.Spell(name), why)
		}
		if isGit(name) && !checkpoint.IsGit(name) {
			return original, false, fmt.Errorf("the name %q can stand for .git", checkpoint.Spell(name))
		}
	}
	if top, _ := transfer.Find(c.Folder, gitrepo.MainGit(c.Folder)); top.Exists() && relative == ".git" {
		return top, false, nil
	} else if rest, found := strings.CutPrefix(relative, ".git/"); top.Exists() && found {
		folder, relative = top.Own, rest
	}
	there, err := transfer.CheckWay(folder, relative)
	at := filepath.Join(folder, filepath.FromSlash(relative))
	switch original = (transfer.Repository{Own: at, Common: at}); {
	case err != nil:
		return original, false, err
	case there && !original.Exists():
		return original, false, errors.New("it is no repository")
	case there:
		return original, false, nil
	}
	if err := c.checkNew(repo); err != nil {
		return original, true, err
	}
	return original, true, checkModule(folder, relative)
}

// checkNew fails where a new repository would stand in for something that is only away.
func (c gitSide) checkNew(repo repository) error {
	if there, _ := transfer.CheckWay(filepath.Dir(c.Folder), filepath.Base(c.Folder)); !there {
		return errors.New("the folder is missing")
	}
	if repo.path == ".git" && len(repo.sent.Refs) > 0 {
		return errors.New("the repository is missing; put it back, or make one with `git init`")
	}
	if checkout := path.Dir(repo.path); c.Hidden != nil && checkout != "." && c.Hidden(checkout) {
		return errors.New("it is hidden")
	}
	return nil
}

// checkModule keeps a new repository out of any part of another but its modules, such as its hooks.
func checkModule(folder, relative string) error {
	above := slices.Collect(steps(relative))
	for i, at := range above[:len(above)-1] {
		full := filepath.Join(folder, filepath.FromSlash(at))
		if (transfer.Repository{Own: full, Common: full}).Exists() && path.Base(above[i+1]) != "modules" {
			return errors.New("it lies inside another repository")
		}
	}
	return nil
}
