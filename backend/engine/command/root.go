package command

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Elevation is how a program with no terminal gets to run commands as root.
type Elevation int

// The ways to root.
const (
	// NoWay leaves it to the person, in a terminal.
	NoWay Elevation = iota
	AlreadyRoot
	// Sudo asks this account for no password.
	Sudo
	// Polkit asks for one in a dialog on the computer's screen.
	Polkit
)

// FindElevation returns the way to root that asks the least.
func FindElevation(ctx context.Context, runner Runner, uid int, getenv func(string) string) Elevation {
	if uid == 0 {
		return AlreadyRoot
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	if runner.Has("sudo") {
		if _, err := runner.Output(ctx, New("sudo", "-n", "/bin/sh", "-c", ":")); err == nil {
			return Sudo
		}
	}
	if runner.Has("pkexec") && getenv("DISPLAY")+getenv("WAYLAND_DISPLAY") != "" {
		return Polkit
	}
	return NoWay
}

// stopWithParent runs a script, and interrupts it when standard input closes: an
// ordinary account may not signal what runs as root, so it could not cancel.
const stopWithParent = `exec 3<&0; (read -r _ <&3; kill -s INT 0) >/dev/null 2>&1 & ` +
	`/bin/sh -ec "$0" </dev/null 3<&-; status=$?; kill $!; exit $status`

func stopsWithParent(c Command) bool { return slices.Contains(c.Args, stopWithParent) }

// Wrap returns one Command that runs these as root, so that a password is asked for once.
func (e Elevation) Wrap(commands []Command) Command {
	var lines []string
	for _, c := range commands {
		lines = append(lines, c.Line("linux"))
	}
	launcher := map[Elevation][]string{Sudo: {"sudo", "-n"}, Polkit: {"pkexec", "--disable-internal-agent"}}[e]
	return New(append(launcher, "/bin/sh", "-c", stopWithParent, strings.Join(lines, "\n"))...)
}
