//go:build unix

package guest

import (
	"context"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

// A flood of output reaches the service as one piece in this time.
const setupSpacing = 50 * time.Millisecond

// setupRun is a run of the project's set-up. It goes on while the service is away.
type setupRun struct {
	id   string
	tree *process.Tree
	done chan struct{} // closed once it has ended and all its output is kept
	exit api.Exit      // set before that

	mu     sync.Mutex // guards all below
	output link.Tail
	grown  chan struct{} // closed, and replaced, on every write
}

func (r *setupRun) Write(output []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.output.Append(output)
	close(r.grown)
	r.grown = make(chan struct{})
	return len(output), nil
}

func (r *setupRun) since(position int64) (link.Tail, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.output.Since(position), r.grown
}

func (g *guest) serveSetup(stream *link.Stream, request link.Request) error {
	if request.Op == link.OpStartSetup {
		return link.WithArgs(request, func(setup link.Setup) error {
			if err := g.startSetup(setup); err != nil {
				return err
			}
			return stream.Reply(nil)
		})
	}
	return link.WithArgs(request, func(id string) error {
		run := g.setup.Load()
		switch {
		case run == nil || run.id != id:
			return api.Errorf(api.CodeNotFound, "The sandbox was restarted before the set-up had ended.")
		case request.Op == link.OpFollowSetup:
			return run.follow(stream)
		}
		run.tree.Kill()
		<-run.done
		return stream.Reply(nil)
	})
}

// startSetup gives the command no terminal and no input, so that a question fails and does not wait for ever.
func (g *guest) startSetup(setup link.Setup) error {
	hello, runner := g.current()
	if setup.Root {
		runner = asRootRunner(runner)
	}
	output, err := process.NewOutput()
	if err != nil {
		return err
	}
	began := g.kills.look()
	tree, err := runner.Start(process.Spec{
		Argv: setup.Argv, Dir: hello.Workdir, Env: environ(setup.Env, hello.Env), Stdout: output.File(), Stderr: output.File(),
	})
	if err != nil {
		output.Close()
		return err
	}
	run := &setupRun{id: setup.Run, tree: tree, done: make(chan struct{}), grown: make(chan struct{})}
	g.setup.Store(run)
	output.CopyTo(run)
	go func() {
		code := tree.Wait()
		output.Finish()
		run.exit = g.kills.exit(began, code, run, "\n")
		close(run.done)
	}()
	return nil
}

// follow sends all the output that is kept, then what follows, and then how the run ended.
func (r *setupRun) follow(stream *link.Stream) error {
	left := stream.UntilPeerLeaves(context.Background()).Done()
	for position, ended := int64(0), false; ; {
		piece, grown := r.since(position)
		if position = piece.End(); len(piece.Bytes) > 0 {
			if err := stream.Send(api.ChannelStdout, piece.Frame()); err != nil {
				return err
			}
		}
		if ended {
			return stream.Reply(r.exit)
		}
		select {
		case <-grown:
			time.Sleep(setupSpacing)
		case <-r.done:
			ended = true
		case <-left:
			return nil
		}
	}
}
