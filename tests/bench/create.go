package main

import (
	"fmt"
	"os"
)

// usualProject makes a repository with a file of keys to mask, and a dependency folder to keep private.
const usualProject = `mkdir -p "$0/node_modules/left-pad" && cd "$0" && git init -q && echo {} > package.json
printf '.env\nnode_modules\n' > .gitignore; echo API_KEY=sk-made-up-0123456789abcdefghij > .env; echo > node_modules/left-pad/index.js
git add -A && git -c user.name=Bench -c user.email=bench@example.com commit -qm first`

// create times the two commands that a person types, against the one that Podman needs.
func (b *bench) create() error {
	empty, project := b.Path("user/empty"), b.Path("user/usual")
	if _, err := b.Output("sh", "-ec", `mkdir "$1"; `+usualProject, project, empty); err != nil {
		return err
	}
	// The peer starts with the options that this machine needs for any container, as Paddock's does.
	peer, err := b.workingRun()
	if err != nil {
		return err
	}
	first := func(folder string) func() error {
		return func() error {
			if _, err := b.Output("paddock", "create", "fresh", folder, "--image", "localhost/fixture"); err != nil {
				return err
			}
			said, err := b.Output("paddock", "exec", "fresh", "--", "echo", "ready")
			if err == nil && said != "ready\n" {
				err = fmt.Errorf("the first command said %q", said)
			}
			return err
		}
	}
	remove := b.program("paddock", "rm", "fresh")
	times, err := medians(11, b.program("podman", peer...), first(empty), remove, first(project),
		b.program("paddock", "stop", "fresh"), b.program("paddock", "start", "fresh"), remove)
	if err != nil {
		return err
	}
	b.within("create to the first command's output", times[1], "podman run --rm", times[0], 0.5)
	b.within("the same, with a .env and node_modules", times[3], "podman run --rm", times[0], 0.5)
	for i, command := range []string{"stop", "start", "rm"} {
		b.within(command+" of that sandbox", times[4+i], "podman run --rm", times[0], 0)
	}
	return nil
}

// workingRun is the plainest `podman run --rm` that works here.
func (b *bench) workingRun() (args []string, err error) {
	limits := []string{"--ulimit", "nofile=1024:1024", "--ulimit", "nproc=1024:1024"}
	for _, options := range [][]string{nil, limits, append([]string{"--network", "none"}, limits...)} {
		args = append(append([]string{"run", "--rm"}, options...), "localhost/fixture", "true")
		if _, err = b.Output("podman", args...); err == nil {
			fmt.Fprintln(os.Stderr, "The peer of create: podman", args)
			break
		}
	}
	return args, err
}
