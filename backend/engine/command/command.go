// Package command describes commands that set this computer up, words them
// for a person, and runs them, as root if need be.
package command

import (
	"context"
	"io"
	"strings"

	"paddock/backend/text/lazyregexp"
)

// Command is a program with its arguments. No shell reads them.
type Command struct {
	Args []string
	// Env adds to the environment, as NAME=VALUE.
	Env []string
	// MayFail lets the commands after it run all the same.
	MayFail bool
}

// New returns the Command with those arguments.
func New(args ...string) Command { return Command{Args: args} }

// Runner runs commands on a computer.
type Runner interface {
	// Has reports whether the program is installed.
	Has(program string) bool
	// Output returns what a command prints. Its error holds the last line of its standard error.
	Output(ctx context.Context, c Command) (string, error)
	// Stream passes on all that a command prints. When ctx ends, the command is interrupted.
	Stream(ctx context.Context, c Command, log io.Writer) error
}

var plainWord = lazyregexp.New(`^[\w@%+=:,./-]+$`)

// Line is the command as a person would type it on that operating system.
func (c Command) Line(goos string) string {
	var words []string
	prefix := ""
	for _, setting := range c.Env {
		name, value, _ := strings.Cut(setting, "=")
		if goos == "windows" {
			prefix += "$env:" + name + "='" + strings.ReplaceAll(value, "'", "''") + "'; "
		} else {
			words = append(words, name+"="+quote(goos, value))
		}
	}
	if len(words) > 0 {
		prefix = "env " // sudo may refuse to set a variable itself
	}
	for _, arg := range c.Args {
		words = append(words, quote(goos, arg))
	}
	if c.MayFail {
		words = append(words, "|| true")
	}
	return prefix + strings.Join(words, " ")
}

// Quote makes text one word of a POSIX shell.
func Quote(text string) string { return quote("linux", text) }

func quote(goos, word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case goos == "windows":
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
