package main

import (
	"fmt"
	"os"
	"strings"

	"paddock/tests/rig"
)

// docker times a command in a sandbox on Docker, against `docker exec` into the same container.
func (b *bench) docker() error {
	if os.Geteuid() != 0 {
		fmt.Fprintln(os.Stderr, "Docker is left out: a daemon of its own needs the bench to run as root.")
		return nil
	}
	rootfs, err := rig.RootFS()
	if err != nil {
		return err
	}
	if err := b.StartDocker(); err != nil {
		return err
	}
	if _, err := b.Docker("import", rootfs, "localhost/fixture"); err != nil {
		return err
	}
	if _, err := b.Output("paddock", "create", "docked", "--engine", "docker", "--image", "localhost/fixture"); err != nil {
		return err
	}
	container, err := b.Docker("ps", "--quiet", "--filter", "name=paddock-docked-")
	if err != nil {
		return err
	}
	slow, err := medians(60, func() error {
		_, err := b.Docker("exec", strings.TrimSpace(container), "true")
		return err
	}, b.program("paddock", "exec", "docked", "--", "true"))
	if err != nil {
		return err
	}
	quick, err := medians(1000, b.execTrue("docked"))
	if err != nil {
		return err
	}
	b.faster("command through the API, on Docker", quick[0], "docker exec", slow[0], 0)
	b.faster("paddock exec, on Docker", slow[1], "docker exec", slow[0], 10)
	return b.program("paddock", "rm", "docked")()
}
