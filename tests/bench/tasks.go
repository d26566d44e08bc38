package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"paddock/backend/api"
)

// taskProject makes a repository whose dependencies are about 6,000 files, and leaves npm's cache warm.
const taskProject = `mkdir "$0" && cd "$0" && git init -q && echo node_modules > .gitignore && echo {} > package.json
npm install --save-exact --no-audit --no-fund eslint@9.17.0 express@4.21.2 lodash@4.17.21 react@18.3.1 react-dom@18.3.1 rxjs@7.8.1 \
	typescript@5.7.2 zod@3.24.1 axios@1.7.9 >&2
mkdir src && for i in $(seq 100); do echo "export const n = $i" > src/$i.ts; done
git add -A && git -c user.name=Bench -c user.email=bench@example.com commit -qm first
find node_modules -type f | wc -l; rm -r node_modules`

// tasks times a further task until its set-up is done, against what a person does without Paddock.
func (b *bench) tasks() error {
	const install = "npm ci --prefer-offline --no-audit --no-fund"
	folder, worktree := b.Path("user/shop"), b.Path("user/shop-worktree")
	files, err := b.Output("sh", "-ec", taskProject, folder)
	if err != nil {
		return err
	}
	task := func(name string, reused bool) func() error {
		return func() error {
			if _, err := b.Output("paddock", "task", name, folder, "--image", "localhost/fixture", "--setup", install); err != nil {
				return err
			}
			setup, err := b.awaitSetup(name)
			if err == nil && (setup.State != api.SetupDone || (setup.Reused != nil) != reused) {
				err = fmt.Errorf("the set-up of %s: %+v", name, setup)
			}
			return err
		}
	}
	remove := func(name string) func() error {
		return func() error {
			has, err := b.Output("paddock", "exec", name, "--", "sh", "-c", "find node_modules -type f | wc -l")
			if err == nil && has != files {
				err = fmt.Errorf("%s has %s files, in place of %s", name, has, files)
			}
			return errors.Join(err, b.program("paddock", "rm", name)())
		}
	}
	first, err := medians(1, task("first", false), remove("first"))
	if err != nil {
		return err
	}
	times, err := medians(7, task("further", true), remove("further"),
		b.program("sh", "-ec", `git -C "$0" worktree add -q --detach "$1"; cd "$1"; `+install, folder, worktree),
		b.program("git", "-C", folder, "worktree", "remove", "--force", worktree))
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "The tasks' dependencies are", strings.TrimSpace(files), "files.")
	b.within("the first task, downloaded and set up", first[0], "git worktree add, npm ci", times[2], 0)
	b.within("a further task, set up", times[0], "git worktree add, npm ci", times[2], 0.25)
	return b.work(folder)
}

func (b *bench) awaitSetup(name string) (setup api.ProjectSetup, err error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	b.service.Follow(ctx, func(state api.State) {
		for _, sandbox := range state.Sandboxes {
			if sandbox.Name == name && !sandbox.Setup.Pending() {
				setup = *sandbox.Setup
				stop()
			}
		}
	}, func(failure error) {
		if ctx.Err() == nil {
			err = failure
			stop()
		}
	})
	return setup, err
}
