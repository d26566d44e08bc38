package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// grace is how long an interrupted command has to clean up, and how long what
// a finished one left running, such as a virtual machine, may hold its output.
const grace = 5 * time.Second

// System is the Runner of this computer.
type System struct{}

// Has reports whether the program is on the PATH.
func (System) Has(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// Output returns what a command prints.
func (System) Output(ctx context.Context, c Command) (string, error) {
	var stdout, stderr bytes.Buffer
	err := run(ctx, c, &stdout, &stderr)
	if said := strings.TrimSpace(Text(stderr.Bytes())); err != nil && said != "" {
		err = fmt.Errorf("%.400s (%w)", said[strings.LastIndexByte(said, '\n')+1:], err)
	}
	return Text(stdout.Bytes()), err
}

// Stream passes on all that a command prints.
func (System) Stream(ctx context.Context, c Command, log io.Writer) error {
	output := &narrowed{log}
	return run(ctx, c, output, output)
}

func run(ctx context.Context, c Command, stdout, stderr io.Writer) error {
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), c.Env...), stdout, stderr, grace
	interrupt := detach(cmd)
	if stopsWithParent(c) {
		stopWithParent, err := cmd.StdinPipe()
		if err != nil {
			return err
		}
		cmd.Cancel = func() error { return errors.Join(stopWithParent.Close(), interrupt()) }
	} else {
		cmd.Cancel = interrupt
	}
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// Text decodes a program's output. That of wsl.exe is UTF-16, with or without a mark.
func Text(output []byte) string {
	if bytes.HasPrefix(output, []byte{0xff, 0xfe}) || bytes.IndexByte(output, 0) >= 0 {
		if decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(output); err == nil {
			return string(decoded)
		}
	}
	return string(output)
}

// narrowed keeps UTF-16 readable where it comes in pieces, between lines of UTF-8.
type narrowed struct{ log io.Writer }

func (n *narrowed) Write(output []byte) (int, error) {
	_, err := n.log.Write(bytes.ReplaceAll(output, []byte{0}, nil))
	return len(output), err
}
