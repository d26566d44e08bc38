package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// repository makes one of Go's source tree, which has about 11,000 files, and packs it as a clone would be.
const repository = `cp -rL "$1" "$0"; chmod -R u+w "$0"; cd "$0"; git init -q; git -c core.bigFileThreshold=1 add -A
git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm first; git repack -adq --window=0; git ls-files | wc -l`

// inTurn runs steps until one fails.
func inTurn(steps ...func() error) func() error {
	return func() error {
		for _, step := range steps {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	}
}

// paddock is program, with what it said in its error.
func (b *bench) paddock(args ...string) func() error {
	return func() error {
		_, err := b.Output("paddock", args...)
		return err
	}
}

func (b *bench) firstOutput(name, folder string) func() error {
	return inTurn(b.paddock("create", name, folder, "--image", "localhost/fixture"), b.paddock("exec", name, "--", "echo", "ready"))
}

// copy times a sandbox on a copy of a repository that Paddock has never seen, and a further one.
func (b *bench) copy() error {
	folder, worktree := b.Path("user/go"), b.Path("user/go-worktree")
	files, err := b.Output("sh", "-ec", repository, folder, b.sources)
	if err != nil {
		return err
	}
	// Nobody is to wait for the disk to take what another has written.
	settle := b.program("sync", "--file-system", folder)
	remove := inTurn(b.paddock("rm", "first"), b.paddock("rm", "further"), b.paddock("clean", "--checkpoints", "--yes"),
		b.program("git", "-C", folder, "worktree", "remove", "--force", worktree))
	times, err := medians(3, settle, b.firstOutput("first", folder+":copy"), settle, b.firstOutput("further", folder+":copy"),
		settle, b.program("git", "-C", folder, "worktree", "add", "-q", "--detach", worktree), remove)
	if err == nil {
		fmt.Fprintln(os.Stderr, "The repository has", strings.TrimSpace(files), "files.")
		b.within("a repository's first copy, to its first output", times[1], "git worktree add", times[5], 1.2)
		b.within("a further copy of it", times[3], "git worktree add", times[5], 1.2)
	}
	return errors.Join(err, os.RemoveAll(folder))
}

// sharing adds a folder with a key file to a sandbox that has written as much as build-essential takes, and in which a program runs.
func (b *bench) sharing() error {
	first, more := b.Path("user/first"), b.Path("user/more")
	const install = `sudo sh -c 'head -c 300M /dev/urandom > /opt/installed'; setsid sleep 1000 >/dev/null 2>&1 &`
	err := inTurn(b.program("sh", "-ec", `mkdir "$0" "$1"; echo API_KEY=made-up-0123456789abcdef > "$1/.env"`, first, more),
		b.firstOutput("sharing", first), b.paddock("exec", "sharing", "--", "sh", "-c", install))()
	if err != nil {
		return err
	}
	times, err := medians(5, b.paddock("share", "sharing", more), b.execArgs("sharing", "test", "-e", more+"/.env"),
		b.paddock("unshare", "sharing", more), b.paddock("create", "peer", more, "--image", "localhost/fixture"), b.paddock("rm", "peer"))
	if err != nil {
		return err
	}
	b.within("share, with no process ended", times[0], "create", times[3], 1)
	b.within("unshare, with no process ended", times[2], "create", times[3], 1)
	return inTurn(b.paddock("exec", "sharing", "--", "sh", "-c", "pgrep -x sleep"), b.paddock("rm", "sharing"))()
}

// storage times the list before and after somebody else has put 30 containers and a volume of 11,000 files in the engine.
func (b *bench) storage() error {
	page := func() error {
		_, err := b.service.StorageUnmeasured(context.Background(), "")
		return err
	}
	contenders := []func() error{b.paddock("storage"), b.paddock("clean", "--dry-run"), page}
	alone, err := medians(5, contenders...)
	if err != nil {
		return err
	}
	remove := []string{"rm", "--force"}
	for i := range 30 {
		name := "other-" + strconv.Itoa(i)
		if _, err := b.Output("podman", "create", "--name", name, "--volume", "others:/others", "localhost/fixture", "true"); err != nil {
			return err
		}
		remove = append(remove, name)
	}
	if _, err := b.Output("sh", "-ec", `cp -rL "$0" "$(podman volume inspect --format {{.Mountpoint}} others)"`, b.sources); err != nil {
		return err
	}
	crowded, err := medians(5, contenders...)
	if err != nil {
		return err
	}
	b.within("paddock storage, beside 30 other containers", crowded[0], "alone", alone[0], 1.5)
	b.within("Clean up's list, beside them", crowded[1], "alone", alone[1], 1.5)
	b.within("the Storage page's first list, beside them", crowded[2], "alone", alone[2], 0)
	return inTurn(b.program("podman", remove...), b.program("podman", "volume", "rm", "others"))()
}
