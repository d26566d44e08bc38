// Package commandtest stands in for the programs of a computer that the tests do not run on.
package commandtest

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"paddock/backend/engine/command"
)

// Program answers a command with what it prints.
type Program func(c command.Command) (string, error)

// Succeeds is a Program that prints nothing.
func Succeeds(command.Command) (string, error) { return "", nil }

// Runner is a command.Runner that has just these programs.
type Runner struct {
	Programs map[string]Program

	mu  sync.Mutex // guards ran, and lets one program run at a time
	ran []string
}

// With returns a Runner whose programs all succeed.
func With(programs ...string) *Runner {
	r := &Runner{Programs: map[string]Program{}}
	for _, name := range programs {
		r.Programs[name] = Succeeds
	}
	return r
}

// Has reports whether it has the program.
func (r *Runner) Has(program string) bool { return r.Programs[program] != nil }

// Output runs a program.
func (r *Runner) Output(_ context.Context, c command.Command) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ran = append(r.ran, strings.Join(c.Args, " "))
	if !r.Has(c.Args[0]) {
		return "", errors.New("executable file not found")
	}
	output, err := r.Programs[c.Args[0]](c)
	return command.Text([]byte(output)), err
}

// Stream runs a program.
func (r *Runner) Stream(ctx context.Context, c command.Command, log io.Writer) error {
	output, err := r.Output(ctx, c)
	_, _ = io.WriteString(log, output)
	return err
}

// Count tells how many of the commands that ran start so.
func (r *Runner) Count(start string) (count int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, line := range r.ran {
		if strings.HasPrefix(line, start) {
			count++
		}
	}
	return count
}
