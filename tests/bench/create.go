package main

import (
	"fmt"
	"os"
)

// create times the two commands that a person types, against the one that Podman needs.
func (b *bench) create() error {
	folder := b.Path("user/empty")
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	if err := b.Give(folder); err != nil {
		return err
	}
	// The peer starts with the options that this machine needs for any container, as Paddock's does.
	peer, err := b.workingRun()
	if err != nil {
		return err
	}
	times, err := medians(15, func() error {
		if _, err := b.Output("paddock", "create", "fresh", folder, "--image", "localhost/fixture"); err != nil {
			return err
		}
		said, err := b.Output("paddock", "exec", "fresh", "--", "echo", "ready")
		if err == nil && said != "ready\n" {
			err = fmt.Errorf("the first command said %q", said)
		}
		return err
	}, b.program("paddock", "rm", "fresh"), b.program("podman", peer...))
	if err == nil {
		b.within("create to the first command's output", times[0], "podman run --rm", times[2], 1)
	}
	return err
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
