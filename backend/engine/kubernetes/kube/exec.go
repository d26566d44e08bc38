package kube

import (
	"context"
	"fmt"
	"io"
	"strings"

	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"

	"paddock/backend/internal/bounded"
)

// Command is a program to run in a pod's container.
type Command struct {
	Pod, Container string
	Argv           []string
}

// Run returns when the program has ended. Its failure ends with what it wrote to its standard error.
func (c *Client) Run(ctx context.Context, command Command, input io.Reader, output io.Writer) error {
	request := c.Request("POST", Pods, command.Pod, "exec").Param("container", command.Container).
		Param("stdin", fmt.Sprint(input != nil)).Param("stdout", "true").Param("stderr", "true")
	for _, word := range command.Argv {
		request = request.Param("command", word)
	}
	// As kubectl does: some proxies carry only WebSockets, and older servers only SPDY.
	newer, err := remotecommand.NewWebSocketExecutor(c.config, "GET", request.URL().String())
	if err != nil {
		return err
	}
	older, err := remotecommand.NewSPDYExecutor(c.config, "POST", request.URL())
	if err != nil {
		return err
	}
	either, err := remotecommand.NewFallbackExecutor(newer, older, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	})
	if err != nil {
		return err
	}
	var complaint bounded.Tail
	err = either.StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: input, Stdout: output, Stderr: &complaint})
	if err == nil || ctx.Err() != nil { // then the complaint may still be written to
		return err
	}
	if said := strings.TrimSpace(complaint.String()); said != "" {
		return fmt.Errorf("%w: %s", err, said)
	}
	return err
}

// Open starts a program, and returns its standard input and output, which end with ctx. A read tells why it failed.
func (c *Client) Open(ctx context.Context, command Command) io.ReadWriteCloser {
	return Stream(ctx, func(ctx context.Context, input io.Reader, output io.Writer) error {
		return c.Run(ctx, command, input, output)
	})
}

// Stream is Open for any way to run a program.
func Stream(ctx context.Context, run func(context.Context, io.Reader, io.Writer) error) io.ReadWriteCloser {
	ctx, cancel := context.WithCancel(ctx)
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	go func() {
		defer cancel()
		err := run(ctx, stdin, stdout)
		stdout.CloseWithError(err)
		stdin.CloseWithError(err)
	}()
	return &stream{output, input, cancel}
}

type stream struct {
	*io.PipeReader
	*io.PipeWriter
	end func()
}

func (s *stream) Close() error {
	defer s.end()
	s.PipeWriter.Close()
	return s.PipeReader.Close()
}
