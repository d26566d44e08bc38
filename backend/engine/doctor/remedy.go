package doctor

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine/command"
)

// remedy fixes what a check found.
type remedy struct {
	id, title, caution string
	steps              []step
	elevation          command.Elevation // set by offer
}

// step runs its commands, unless it has a do. Then they, or its says, tell what that does.
type step struct {
	title    string
	commands []command.Command
	root     bool
	says     string
	do       func(ctx context.Context, log io.Writer) error
}

func (c Computer) restart() step {
	const says = "Restart the Podman service that Paddock runs."
	return step{title: "Restart Podman's service", says: says, do: func(ctx context.Context, _ io.Writer) error {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		return c.Restart(ctx)
	}}
}

// offer decides how a remedy would run, and words it.
func (c Computer) offer(ctx context.Context, r *remedy) *api.Remedy {
	offered := &api.Remedy{ID: r.id, Title: r.title, Caution: r.caution}
	if slices.ContainsFunc(r.steps, func(s step) bool { return s.root }) {
		r.elevation = command.FindElevation(ctx, c.Runner, c.UID, c.Getenv)
		offered.Asks = map[command.Elevation]api.Asks{command.Polkit: api.AsksPassword, command.NoWay: api.AsksTerminal}[r.elevation]
	}
	var lines []string
	for _, s := range r.steps {
		if offered.Asks == api.AsksTerminal && !s.root {
			continue // the next check offers what is left
		}
		for line := range strings.Lines(s.says) {
			lines = append(lines, "# "+strings.TrimSuffix(line, "\n"))
		}
		for _, one := range s.commands {
			lines = append(lines, c.prefix(s)+one.Line(c.OS))
		}
	}
	offered.Command = strings.Join(lines, "\n")
	offered.Digest = fmt.Sprintf("%.8x", sha256.Sum256([]byte(offered.Command+"\x00"+offered.Caution)))
	return offered
}

// prefix is what a person types before the commands of a step.
func (c Computer) prefix(s step) string {
	switch {
	case !s.root || c.UID == 0:
		return ""
	case c.Runner.Has("sudo"):
		return "sudo "
	case c.Runner.Has("doas"):
		return "doas "
	case c.Runner.Has("pkexec"):
		return "pkexec "
	}
	return "sudo "
}

func (c Computer) take(ctx context.Context, s step, elevation command.Elevation, log io.Writer) error {
	commands := s.commands
	if s.root {
		commands = []command.Command{elevation.Wrap(commands)}
	}
	var err error
	if s.do != nil {
		err, commands = s.do(ctx, log), nil
	}
	for i := 0; i < len(commands) && err == nil; i++ {
		err = c.Runner.Stream(ctx, commands[i], log)
	}
	if _, worded := errors.AsType[*api.Error](err); err == nil || worded {
		return err
	}
	// pkexec's own statuses: dismissed, and not authorised.
	exit, ok := errors.AsType[*exec.ExitError](err)
	if ok && s.root && elevation == command.Polkit && slices.Contains([]int{126, 127}, exit.ExitCode()) {
		return api.Errorf(api.CodeForbidden, "The system did not let Paddock run that as root.").
			Then("Try again and give the password, or run the command in a terminal.")
	}
	return api.Errorf(api.CodeUnavailable, "The step %q failed: %v.", s.title, err).
		Then("Its output says why. Fix that and try again, or run the command in a terminal.")
}
