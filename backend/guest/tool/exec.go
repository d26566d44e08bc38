//go:build unix

package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/process"
)

const (
	exitKilled = 137
	// killGrace is how long a killed command is awaited. One that became root
	// through sudo may not be ours to kill, and must not hang the call.
	killGrace = 3 * time.Second
)

// Exec runs a command line in a shell and returns when the shell has ended;
// background jobs run on. A timeout kills them all and gives exit code 137.
// Cancelling ctx kills them too, and returns the result so far with an error.
//
// live, if not nil, gets the output of both streams as it comes, but of a flood
// only the latest part. It is called by one goroutine at a time, and never
// after Exec returns.
func (ws Workspace) Exec(ctx context.Context, args api.ExecArgs, live func(text string)) (api.ExecResult, error) {
	if err := cmp.Or(checkCancelled(ctx), checkExecArgs(args)); err != nil {
		return api.ExecResult{}, err
	}
	timeout := defaultTimeout
	if args.Timeout > 0 {
		timeout = time.Duration(args.Timeout * float64(time.Second))
	}

	began := time.Now()
	tree, outPipe, errPipe, err := ws.startShell(args)
	if err != nil {
		return api.ExecResult{}, err
	}
	feed := &liveFeed{deliver: live}
	stdout, stderr := &capture{feed: feed}, &capture{feed: feed}
	outPipe.CopyTo(stdout)
	errPipe.CopyTo(stderr)

	timer := time.NewTimer(timeout)
	defer timer.Stop()
	result := api.ExecResult{ExitCode: exitKilled}
	var note string
	select {
	case <-tree.Done():
		result.ExitCode = tree.Wait()
	case <-timer.C:
		result.TimedOut = true
		note = fmt.Sprintf("[The command timed out after %v %s. For more time, pass a longer timeout.]\n", timeout, kill(tree))
	case <-ctx.Done():
		note = fmt.Sprintf("[The command was cancelled %s.]\n", kill(tree))
		err = checkCancelled(ctx)
	}
	outPipe.Finish()
	errPipe.Finish()
	result.DurationMs = time.Since(began).Milliseconds()

	var outCut, errCut bool
	result.Stdout, outCut = stdout.finish()
	result.Stderr, errCut = stderr.finish()
	result.Truncated = outCut || errCut
	if note != "" && result.Stderr != "" && !strings.HasSuffix(result.Stderr, "\n") {
		note = "\n" + note
	}
	result.Stderr += note
	feed.close()
	return result, err
}

// kill ends the tree, and says for the note how that went.
func kill(tree *process.Tree) string {
	all := tree.Kill()
	select {
	case <-tree.Done():
		if !all {
			return "and its shell was killed, but a program that it started as another user could not be, and is still running"
		}
		return "and was killed"
	case <-time.After(killGrace):
		return "but could not be killed, and may still be running"
	}
}

func (ws Workspace) startShell(args api.ExecArgs) (tree *process.Tree, stdout, stderr *process.Output, err error) {
	if stdout, err = process.NewOutput(); err != nil {
		return nil, nil, nil, err
	}
	if stderr, err = process.NewOutput(); err != nil {
		stdout.Close()
		return nil, nil, nil, err
	}
	spec := ws.shellSpec(args)
	spec.Stdout, spec.Stderr = stdout.File(), stderr.File()
	if direct, plain := withoutBash(spec, args); plain {
		if tree, err = ws.Runner.Start(direct); err == nil { // else bash says why, or runs it as a script
			return tree, stdout, stderr, nil
		}
	}
	if tree, err = ws.Runner.Start(spec); err != nil {
		stdout.Close()
		stderr.Close()
		return nil, nil, nil, err
	}
	return tree, stdout, stderr, nil
}

func checkExecArgs(args api.ExecArgs) error {
	switch {
	case strings.TrimSpace(args.Command) == "":
		return api.Errorf(api.CodeInvalid, "The command is empty.").Then("Give a shell command line.")
	case len(args.Command) > maxCommandBytes:
		return api.Errorf(api.CodeTooLarge, "The command is longer than the limit of %d KiB.", maxCommandBytes>>10).
			Then("Save it as a script with write, and run that.")
	case args.Timeout < 0 || args.Timeout > maxTimeout.Seconds():
		return api.Errorf(api.CodeInvalid, "The timeout of %g seconds is out of range.", args.Timeout).
			Then("Give at most %g seconds, or start the command as a background job.", maxTimeout.Seconds())
	}
	var env strings.Builder
	for name, value := range args.Env {
		if name == "" || strings.Contains(name, "=") {
			return api.Errorf(api.CodeInvalid, "%.80q is not a name for a variable.", name).Then("Give a name without =.")
		}
		env.WriteString(name + "=" + value)
	}
	return cmp.Or(
		checkText("command", args.Command, maxCommandBytes),
		checkText("cwd", args.Cwd, maxPathBytes),
		checkText("env", env.String(), maxEnvBytes),
	)
}
