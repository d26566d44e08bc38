package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/share"
	"paddock/backend/git/repo"
	"paddock/backend/git/transfer"
)

const (
	branchPrefix = "paddock/"
	maxPrompt    = 2000
	nameWords    = 3
	maxWord      = 16
)

var filler = strings.Fields("a an and are as at be by can could for from how i in into is it its me my of on or our please should so " +
	"that the then this to us we what when why with would you your")

// given are the names of the tasks that are being made, so that one prompt, given twice at once, gets two.
var given sync.Map

// wish is what a new task is asked to be. Its name may be empty.
type wish struct {
	api.NewTask
	folder, name, prompt string
}

// plan resolves its project and commit, and fills in its name. The caller calls done once the sandbox is made, or is not.
func (w *wish) plan(ctx context.Context, taken []api.Sandbox) (task api.Task, done func(), err error) {
	done = func() {}
	o, err := open(ctx, w.folder)
	if err != nil {
		return task, done, err
	}
	defer o.Close()
	if task, err = resolve(ctx, o, w.NewTask); err != nil {
		return task, done, err
	}
	refs, err := o.Refs()
	if err != nil {
		return task, done, err
	}
	branches := o.Names(refs)
	if w.name == "" {
		w.name = nameFrom(w.prompt, func(name string) bool {
			return branches.Free(branchPrefix+name) && !slices.ContainsFunc(taken, named(name))
		})
		done = func() { given.Delete(w.name) }
	}
	task.Branch, task.Prompt = branchPrefix+w.name, fmt.Sprintf("%.*s", maxPrompt, strings.TrimSpace(w.prompt))
	if !slices.ContainsFunc(taken, named(w.name)) { // else that is the one to tell of
		err = checkBranch(task, branches)
	}
	return task, done, err
}

func named(name string) func(api.Sandbox) bool {
	return func(sandbox api.Sandbox) bool { return strings.EqualFold(sandbox.Name, name) }
}

// open opens the repository that a folder is, or lies in.
func open(ctx context.Context, folder string) (*transfer.Original, error) {
	folder, err := share.Locate(folder)
	if err != nil {
		return nil, err
	}
	if top, found := repo.Top(folder); found {
		folder = top
	}
	return copies.OpenOriginal(ctx, folder)
}

func resolve(ctx context.Context, o *transfer.Original, request api.NewTask) (api.Task, error) {
	from, head := cmp.Or(request.From, "HEAD"), o.Commit(ctx, "HEAD")
	task := api.Task{Folder: o.Folder, Start: o.Commit(ctx, from), Dirty: request.Dirty}
	switch task.Base = o.BranchOf(ctx, from); {
	case task.Start == "" && from == "HEAD":
		return task, api.Errorf(api.CodeInvalid, "The repository in %s has no commit yet, and a task begins from one.", o.Folder).
			Then("Make one with `git add -A && git commit`, and try again.")
	case task.Start == "":
		return task, api.Errorf(api.CodeNotFound, "%s has no branch, tag or commit %.200q.", o.Folder, from).
			Then("See its branches with `git branch -a`, or get new ones with `git fetch`.")
	case task.Dirty && task.Start != head:
		return task, api.Errorf(api.CodeInvalid, "Your uncommitted work is on HEAD, and %.200q is another commit.", from).
			Then("Leave out --dirty or --from.")
	}
	return task, nil
}

func checkBranch(task api.Task, branches transfer.Names) error {
	switch name := task.Branch; {
	case strings.Contains(name, "..") || strings.HasSuffix(name, ".") || strings.HasSuffix(name, ".lock"):
		return api.Errorf(api.CodeInvalid, "%.80q cannot name a git branch.", name).Then("Choose a name with no dots.")
	case !branches.Free("paddock/-"):
		return api.Errorf(api.CodeConflict, "%s has a branch or tag named paddock, so git can make no %s.", task.Folder, name).
			Then("Rename it, as with `git branch -m paddock NEW`.")
	case !branches.Free(name):
		return api.Errorf(api.CodeConflict, "The branch name %.80s is taken in %s.", name, task.Folder).
			Then("Choose another name. `git branch --list 'paddock/*'` lists those that are in use.")
	}
	return nil
}

// nameFrom takes the first words of a prompt that say anything, and a number if those are not free.
func nameFrom(prompt string, free func(string) bool) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(fmt.Sprintf("%.*s", maxPrompt, prompt)))
	words := strings.FieldsFunc(bare, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) > maxWord || slices.Contains(filler, word) })
	stem := cmp.Or(strings.Join(words[:min(len(words), nameWords)], "-"), "task")
	for name, count := stem, 2; ; name, count = fmt.Sprint(stem, "-", count), count+1 {
		if !free(name) {
			continue
		}
		if _, taken := given.LoadOrStore(name, true); !taken {
			return name
		}
	}
}

// Branches lists those of the repository that a folder is, or lies in.
func Branches(ctx context.Context, folder string) (api.Branches, error) {
	o, err := open(ctx, folder)
	if err != nil {
		return api.Branches{}, err
	}
	defer o.Close()
	names, err := o.Branches(ctx)
	return api.Branches{Folder: o.Folder, Current: o.BranchOf(ctx, "HEAD"), Branches: names}, err
}
