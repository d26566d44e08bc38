package run

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/card"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/app/cli/projectsetup"
	"paddock/backend/api"
	"paddock/backend/client"
)

// Ctrl-], plain and as the two keyboard protocols that agents switch on report it.
var detachKeys = [][]byte{{0x1d}, []byte("\x1b[93;5u"), []byte("\x1b[27;5;93~")}

// agentIsSilent is shown until it first prints, which takes some agents seconds.
const agentIsSilent = "Waiting for the agent"

const reattachPatience = 30 * time.Second

func attachCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "attach NAME", Short: "Join the terminal of a sandbox's agent; Ctrl-] detaches", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
	}
	yes := flags.Yes(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !inTerminal(c) {
			return exit.Usagef("attach needs a terminal; without one, use `%s logs --follow %s`", c.Paddock(), args[0])
		}
		sandbox, err := c.Sandbox(cmd.Context(), args[0])
		if err == nil && sandbox.BuiltIn && sandbox.Agent == api.ShellAgent {
			err = api.Errorf(api.CodeInvalid, "The built-in agent has no terminal.").Then("Talk to it with `paddock chat %s`.", sandbox.Name)
		}
		if err == nil {
			err = projectsetup.ReadyForAgent(cmd.Context(), c, sandbox, *yes)
		}
		if err != nil {
			return exit.NeverRan(err)
		}
		_, err = attach(cmd.Context(), c, sandbox.Name, api.Attach{})
		return err
	}
	return cmd
}

func inTerminal(c *session.Session) bool { return c.In.Interactive && terminal.Is(c.Out.Stdout) }

// attach shows the agent's terminal until it ends or the person detaches, also across a restart of the service.
func attach(ctx context.Context, c *session.Session, name string, first api.Attach) (detached bool, err error) {
	ctx, detach := context.WithCancel(ctx)
	defer detach()
	var current atomic.Pointer[client.Process]
	restore := terminal.Raw()
	defer terminal.OnResize(func() {
		if process := current.Load(); process != nil {
			_ = process.Resize(terminal.Size())
		}
	})()
	defer c.Out.Status.Yield(agentIsSilent)()
	screen := card.Over(ctx, c, name)
	defer progress.AnnouncePause(ctx, c, name)()
	// Until there is a process, what is typed waits in the terminal.
	readKeys := sync.OnceFunc(func() { go forwardKeys(screen, &current, detach) })
	early := time.AfterFunc(2*time.Second, readKeys) // Ctrl-] must work even if none comes
	defer early.Stop()

	show := func(open api.Attach) (int, error) {
		open.Size = terminal.Size()
		process, err := c.Attach(ctx, name, api.AgentTerminal, open)
		if err != nil {
			return 0, err
		}
		defer process.Close()
		current.Store(process)
		readKeys()
		_ = process.Resize(terminal.Size()) // it may have changed meanwhile
		if len(open.Args) == 0 {
			screen.Clear()
		}
		return process.Wait(screen, screen)
	}
	code, err := show(first)
	passing := func() bool {
		if err != nil {
			return passes(err)
		}
		// An agent that a change of folders has ended comes back, and so does one that a prompt waits for.
		sandbox, _ := c.Sandbox(ctx, name)
		return sandbox.State == api.Preparing || sandbox.AgentStatus.Busy() && sandbox.AgentStatus.Queued > 0
	}
	// The first tries may still reach the service that is dying.
	for lost := time.Now(); passing() && time.Since(lost) < reattachPatience; {
		time.Sleep(200 * time.Millisecond)
		began := time.Now()
		c.AwaitRemote(ctx)
		if code, err = show(api.Attach{}); time.Since(began) > time.Second {
			lost = time.Now()
		}
	}
	screen.Close()
	fmt.Fprint(c.Out.Stdout, terminal.ResetModes)
	restore()
	if ctx.Err() != nil {
		fmt.Fprintf(c.Out.Stdout, "\x1b[%dH\n", terminal.Size().Rows)
		c.Out.Note("Detached. %s runs on; `paddock attach %[1]s` joins it again.", name)
		return true, nil
	}
	return false, exit.PassOn(code, err)
}

func forwardKeys(stdin io.Reader, current *atomic.Pointer[client.Process], detach func()) {
	defer detach()
	keys := make([]byte, 32<<10)
	for {
		n, err := stdin.Read(keys)
		if err != nil || slices.ContainsFunc(detachKeys, func(key []byte) bool { return bytes.Equal(keys[:n], key) }) {
			return
		}
		if process := current.Load(); process != nil {
			_, _ = process.Write(keys[:n]) // Wait reports a lost connection
		}
	}
}
