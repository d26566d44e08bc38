// Package prompt asks the person questions, and reads what is piped in.
package prompt

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/terminal"
)

// Reader is where a command reads.
type Reader struct {
	Stdin io.Reader
	// Interactive says that a person can answer. Nothing may be asked without it.
	Interactive bool

	lines *bufio.Reader
	out   *output.Printer
}

// NewReader reads from stdin, and puts its questions on the printer's standard error.
func NewReader(stdin io.Reader, out *output.Printer) *Reader {
	return &Reader{Stdin: stdin, Interactive: terminal.Is(stdin), lines: bufio.NewReader(stdin), out: out}
}

// Line asks for one line.
func (r *Reader) Line(ctx context.Context, question string) (string, error) {
	fmt.Fprint(r.out.Stderr, question+" ")
	defer r.out.Status.EndLine()
	line, err := await(ctx, func() ([]byte, error) { return r.lines.ReadBytes('\n') })
	return strings.TrimSpace(string(line)), err
}

// hiddenLine asks for one line in a terminal, and does not echo it.
func (r *Reader) hiddenLine(ctx context.Context, tty *os.File, question string) (string, error) {
	fmt.Fprint(r.out.Stderr, question+" ")
	fd := int(tty.Fd())
	before, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	line, err := await(ctx, func() ([]byte, error) {
		defer r.out.Note("")
		return term.ReadPassword(fd)
	})
	if ctx.Err() != nil {
		_ = term.Restore(fd, before) // echo must come back
	}
	return strings.TrimSpace(string(line)), err
}

// await gives up waiting for a read, which cannot itself be interrupted, when ctx ends.
func await(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
