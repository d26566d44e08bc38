package mounter

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

// Serve is Run for the process that the first line of requests names. So a mounter can start while its sandbox does.
func Serve(requests io.Reader, replies io.Writer) error {
	lines := bufio.NewReader(requests)
	pid, err := lines.ReadString('\n')
	switch {
	case errors.Is(err, io.EOF): // the sandbox did not start
		return nil
	case err != nil:
		return err
	}
	return Run(strings.TrimSpace(pid), lines, replies)
}
