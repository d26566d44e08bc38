// Package task is a sandbox on a copy of a repository, with a branch of its own: how it begins, is reviewed, and lands.
//
// A Feature lives with the sandbox, and measures and shows its work. A Task acts on the computer that has the project,
// which for a sandbox on a remote is another one, and takes no branch or commit on that server's word.
package task

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/git/repo"
	"paddock/backend/git/transfer"
)

const maxSubject = 72

// Sandbox is that of a task, here or on a remote.
type Sandbox interface {
	Described(ctx context.Context) (api.Sandbox, error)
	// Note tells it what has become of its work. With recount it also measures that anew.
	Note(ctx context.Context, outcome api.TaskOutcome, recount bool) error
}

// Task is one whose project lies on this computer.
type Task struct {
	Copy    copies.TaskCopy
	Sandbox Sandbox
}

// projects has a *sync.Mutex for each folder, so that its tasks land one after the other.
var projects sync.Map

// project is a task's repository on this computer, opened for one operation.
type project struct {
	Task
	*transfer.Original
	record copies.TaskRecord
}

func (t Task) open(ctx context.Context) (p project, err error) {
	p.Task = t
	if p.record, err = t.Copy.TaskRecord(); err == nil {
		p.Original, err = copies.OpenOriginal(ctx, t.Copy.Folder)
	}
	return p, err
}

// alter runs an operation alone, and then tells the sandbox how things stand, even after a failure.
func (t Task) alter(ctx context.Context, operation func(project) error) error {
	lock, _ := projects.LoadOrStore(t.Copy.Folder, &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	p, err := t.open(ctx)
	if err != nil {
		return err
	}
	defer p.Close()
	err = operation(p)
	if unheard := t.Report(context.WithoutCancel(ctx), true); unheard != nil {
		slog.Warn("a task's figures are out of date", "sandbox", t.Copy.Sandbox, "error", unheard)
	}
	return err
}

func (p project) inside() inside { return inside{p.Copy, p.record.Base} }

// Report tells the sandbox what has landed, and how far its base has moved on.
func (t Task) Report(ctx context.Context, recount bool) error {
	record, err := t.Copy.TaskRecord()
	if err != nil {
		return err
	}
	if project, base := t.base(record.Base); base != "" { // a project that is away keeps nobody from looking at the task
		known := []string{t.Copy.Task.Start, record.Tip, record.Sent}
		if record.Landed != nil && record.Landed.Squash {
			known = append(known, record.Landed.After)
		}
		if slices.Contains(known, base) {
			record.Unsent = 0
		} else if o, err := project.Open(t.Copy.Folder); err == nil {
			defer o.Close()
			record.Unsent, _ = o.Count(ctx, base, known...) // as above
		}
	}
	return t.Sandbox.Note(ctx, record.TaskOutcome, recount)
}

// base returns the commit of a branch of the project, or nothing. It starts no program, since every landing asks for every task.
func (t Task) base(branch string) (project transfer.Repository, tip string) {
	project, found := transfer.Find(t.Copy.Folder, repo.MainGit(t.Copy.Folder))
	if !found {
		return project, ""
	}
	refs, _ := project.Refs() // then there is none
	return project, refs["refs/heads/"+branch]
}

// subject describes the task's work in a line, for a commit that has no other message.
func (t Task) subject() string {
	line, _, _ := strings.Cut(t.Copy.Task.Prompt, "\n")
	if line = strings.TrimSpace(line); line == "" {
		return "Work of the task " + t.Copy.Sandbox
	}
	if short := fmt.Sprintf("%.*s", maxSubject, line); short != line {
		if end := strings.LastIndexByte(short, ' '); end > 0 {
			return short[:end]
		}
		return short
	}
	return line
}
