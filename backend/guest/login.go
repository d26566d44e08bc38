//go:build unix

package guest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"paddock/backend/api"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

// login serves one channel of a login as sshd would, since editors rely on that: commands and SFTP start in the home,
// and what a session leaves in the background outlives it.
func (g *guest) login(stream *link.Stream, login api.Login) error {
	if login.Connects() {
		return forward(stream, login)
	}
	if login.Kind == api.LoginHold {
		if err := stream.Send(api.ChannelStarted, nil); err != nil {
			return err
		}
		<-stream.UntilPeerLeaves(context.Background()).Done()
		return nil
	}
	hello, runner := g.current()
	spec, err := loginSpec(hello, login)
	if err != nil {
		return err
	}
	if login.TTY != nil {
		return g.loginOnTTY(stream, runner, spec, *login.TTY)
	}
	return g.loginOnPipes(stream, runner, spec)
}

func loginSpec(hello link.Hello, login api.Login) (process.Spec, error) {
	defaults := []string{"SHELL=" + loginShell()}
	spec := process.Spec{Dir: hello.Workdir}
	if account, err := user.LookupId(strconv.Itoa(os.Geteuid())); err == nil {
		defaults = append(defaults, "USER="+account.Username, "LOGNAME="+account.Username)
	}
	spec.Env = environ(defaults, hello.Env)
	if !login.Workdir {
		spec.Dir = cmp.Or(valueIn(spec.Env, "HOME"), spec.Dir)
	}
	switch shell := valueIn(spec.Env, "SHELL"); {
	case login.Kind == api.LoginSFTP:
		self, err := process.Self()
		spec.Argv = []string{self, link.SFTPCommand}
		return spec, err
	case login.Command == "":
		spec.Argv = []string{shell, "-l"}
	default:
		spec.Argv = []string{shell, "-c", login.Command}
	}
	return spec, nil
}

func loginShell() string {
	for _, shell := range []string{os.Getenv("SHELL"), "/bin/bash"} {
		if _, err := os.Stat(shell); err == nil {
			return shell
		}
	}
	return "/bin/sh"
}

func (g *guest) loginOnTTY(stream *link.Stream, runner *process.Runner, spec process.Spec, size api.Size) error {
	began := g.kills.look()
	tty, tree, err := startOnTTY(runner, spec, size)
	if err != nil {
		return err
	}
	defer tty.Close()
	_ = stream.Send(api.ChannelStarted, nil) // the feed meets a broken link
	go func() {
		link.FeedWithSignals(stream, tty, func() { _, _ = tty.Write([]byte{endOfText}) }, tty.resize, signaller(tree))
		stream.Close() // frees output that waits for a reader
		tty.Close()    // the kernel hangs the session up
	}()
	output := stream.Writer(api.ChannelStdout)
	tty.copyTo(&annotated{Writer: output, kills: &g.kills, began: began}, tree)
	return stream.SendJSON(api.ChannelExit, g.kills.exit(began, tree.Wait(), output, "\r\n"))
}

func (g *guest) loginOnPipes(stream *link.Stream, runner *process.Runner, spec process.Spec) error {
	began := g.kills.look()
	stdout, childsStdout, noStdout := os.Pipe()
	stderr, childsStderr, noStderr := os.Pipe()
	defer closeAll(stdout, stderr)
	if err := errors.Join(noStdout, noStderr); err != nil {
		closeAll(childsStdout, childsStderr)
		return err
	}
	spec.Stdout, spec.Stderr = childsStdout, childsStderr
	tree, stdin, err := startWithInput(runner, spec)
	closeAll(childsStdout, childsStderr)
	if err != nil {
		return err
	}
	_ = stream.Send(api.ChannelStarted, nil) // the feed meets a broken link
	go func() {
		link.FeedWithSignals(stream, stdin, func() { stdin.Close() }, func(api.Size) {}, signaller(tree))
		stream.Close()
		closeAll(stdin, stdout, stderr)
		tree.HangUp()
	}()
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(stream.Writer(api.ChannelStderr), stderr) })
	_, _ = io.Copy(stream.Writer(api.ChannelStdout), stdout) // it fails only when the caller has left
	copying.Wait()
	return stream.SendJSON(api.ChannelExit, g.kills.exit(began, tree.Wait(), stream.Writer(api.ChannelStderr), "\n"))
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// signaller takes a signal's name as SSH spells it, such as TERM.
func signaller(tree *process.Tree) func(name string) {
	return func(name string) {
		if signal := unix.SignalNum("SIG" + name); signal != 0 {
			tree.Signal(signal)
		}
	}
}

func valueIn(env []string, name string) string {
	for _, entry := range env {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}
