//go:build unix

package guest

import (
	"io"
	"os"
	"sync/atomic"
	"syscall"

	"paddock/backend/api"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

// run starts a process that is killed if its caller leaves first.
func (g *guest) run(stream *link.Stream, run link.Run) error {
	hello, runner := g.current()
	if run.Root {
		runner = asRootRunner(runner)
		if hello.Computer != nil && hello.Computer.Umask != link.UsualUmask { // what root installs is for the agent to use
			run.Argv = append([]string{"sh", "-c", `umask 022 && exec "$@"`, "sh"}, run.Argv...)
		}
	}
	spec := process.Spec{Argv: run.Argv, Dir: hello.Workdir, Env: environ(hello.Env, run.Env)}
	if run.TTY != nil {
		return g.runOnTTY(stream, runner, spec, *run.TTY)
	}

	began := g.kills.look()
	stdout, err := process.NewOutput()
	if err != nil {
		return err
	}
	stderr, err := process.NewOutput()
	if err != nil {
		stdout.Close()
		return err
	}
	spec.Stdout, spec.Stderr = stdout.File(), stderr.File()
	tree, stdin, err := startWithInput(runner, spec)
	if err != nil {
		stdout.Close()
		stderr.Close()
		return err
	}
	defer stdin.Close()
	if !run.Stdin {
		stdin.Close()
	}
	stdout.CopyTo(stream.Writer(api.ChannelStdout))
	stderr.CopyTo(stream.Writer(api.ChannelStderr))
	code := supervise(stream, tree, stdin, func() { stdin.Close() }, func(api.Size) {})
	stdout.Finish()
	stderr.Finish()
	return stream.SendJSON(api.ChannelExit, g.kills.exit(began, code, stream.Writer(api.ChannelStderr), "\n"))
}

func asRootRunner(runner *process.Runner) *process.Runner {
	root := *runner
	root.Credential = &syscall.Credential{}
	return &root
}

func startWithInput(runner *process.Runner, spec process.Spec) (*process.Tree, *os.File, error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close()
	spec.Stdin = theirs
	tree, err := runner.Start(spec)
	if err != nil {
		ours.Close()
	}
	return tree, ours, err
}

func (g *guest) runOnTTY(stream *link.Stream, runner *process.Runner, spec process.Spec, size api.Size) error {
	began := g.kills.look()
	tty, tree, err := startOnTTY(runner, spec, size)
	if err != nil {
		return err
	}
	defer tty.Close()
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		tty.copyTo(&annotated{Writer: stream.Writer(api.ChannelStdout), kills: &g.kills, began: began}, tree)
	}()
	code := supervise(stream, tree, tty, func() { _, _ = tty.Write([]byte{endOfText}) }, tty.resize)
	<-copied
	return stream.SendJSON(api.ChannelExit, g.kills.exit(began, code, stream.Writer(api.ChannelStdout), "\r\n"))
}

// supervise feeds a process until it ends. Background jobs of one that ended by itself live on.
func supervise(stream *link.Stream, tree *process.Tree, stdin io.Writer, endInput func(), resize func(api.Size)) int {
	var ended atomic.Bool
	go func() {
		link.Feed(stream, stdin, endInput, resize)
		if !ended.Load() {
			stream.Close() // frees output that waits for a reader
			tree.Kill()
		}
	}()
	defer ended.Store(true)
	return tree.Wait()
}
