package gitcopy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var unfitForBranch = regexp.MustCompile(`[^\pL\pN_-]+`)

// Branches hands out names that no branch of a repository has, in any letter case.
type Branches struct{ taken, folders map[string]bool }

// Branches takes the repository's refs. A branch that is checked out and has no commit yet is taken too.
func (r Repository) Branches(refs map[string]string) Branches {
	b := Branches{map[string]bool{}, map[string]bool{}}
	for name := range refs {
		b.take(name)
	}
	checkouts := []string{head}
	worktrees, _ := os.ReadDir(filepath.Join(r.Common, "worktrees")) // most have none
	for _, worktree := range worktrees {
		checkouts = append(checkouts, "worktrees/"+worktree.Name()+"/"+head)
	}
	for _, checkout := range checkouts {
		current, _ := read(r.Common, checkout, maxRefFile) // one that cannot be read is on no branch
		b.take(strings.TrimSpace(strings.TrimPrefix(string(current), "ref:")))
	}
	return b
}

func (b Branches) take(ref string) {
	if name, isBranch := strings.CutPrefix(strings.ToLower(ref), heads); isBranch {
		b.taken[name] = true
		for i := range name {
			if name[i] == '/' {
				b.folders[name[:i]] = true
			}
		}
	}
}

// Claim returns paddock/SANDBOX/BRANCH, or the nearest name that is free.
func (b Branches) Claim(sandbox, branch string) string {
	fit := func(name string) string { return fmt.Sprintf("%.50s", unfitForBranch.ReplaceAllString(name, "-")) }
	wanted := "paddock/" + fit(sandbox) + "/" + fit(branch)
	if b.taken["paddock"] || b.taken[strings.ToLower("paddock/"+fit(sandbox))] {
		wanted = strings.ReplaceAll(wanted, "/", "-") // git cannot put a branch below another
	}
	name := wanted
	for number := 2; b.taken[strings.ToLower(name)] || b.folders[strings.ToLower(name)]; number++ {
		name = fmt.Sprint(wanted, "-", number)
	}
	b.take(heads + name)
	return name
}

// AddBranch makes a branch that Claim has named. It fails rather than replace one.
func (r Repository) AddBranch(name, id string) error {
	return r.place(heads+name, strings.NewReader(id+"\n"), func(root *os.Root) error {
		if err := root.Link(temporaryName, heads+name); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Not every file system has hard links.
		if _, err := root.Lstat(heads + name); !errors.Is(err, fs.ErrNotExist) {
			return fs.ErrExist
		}
		return root.Rename(temporaryName, heads+name)
	})
}
