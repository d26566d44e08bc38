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

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/client"
)

// Ctrl-], plain and as the two keyboard protocols that agents switch on report it.
var detachKeys = [][]byte{{0x1d}, []byte("\x1b[93;5u"), []byte("\x1b[27;5;93~")}

// resetModes undoes what a full-screen program may have left switched on.
const resetModes = "\x1b[<u\x1b[>4m\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l" +
	"\x1b[?2031l\x1b[?1047l\x1b[?25h\x1b[0m\x1b[?1l\x1b>\x1b[4l\x1b[?7h\x1b[?2026l\x1b[0 q\x1b(B\x0f" +
	"\x1b7\x1b[r\x1b8\x1b[<u" // the margins move the cursor, and each screen has its own keyboard flags

const reattachPatience = 30 * time.Second

// attach shows the agent's terminal until it ends or the person detaches, also across a restart of the service.
func attach(ctx context.Context, c *session.Session, name string) error {
	ctx, detach := context.WithCancel(ctx)
	defer detach()
	var current atomic.Pointer[client.Process]
	restore := terminal.Raw()
	defer terminal.OnResize(func() {
		if process := current.Load(); process != nil {
			_ = process.Resize(terminal.Size())
		}
	})()
	defer progress.AnnounceApprovals(ctx, c, name, false)()
	defer progress.AnnouncePause(ctx, c, name)()
	// Until there is a process, what is typed waits in the terminal.
	readKeys := sync.OnceFunc(func() { go forwardKeys(c.In.Stdin, &current, detach) })
	early := time.AfterFunc(2*time.Second, readKeys) // Ctrl-] must work even if none comes
	defer early.Stop()

	show := func(restart bool) (int, error) {
		process, err := c.Attach(ctx, name, api.AgentTerminal, api.Attach{Size: terminal.Size(), Restart: restart})
		if err != nil {
			return 0, err
		}
		defer process.Close()
		current.Store(process)
		readKeys()
		_ = process.Resize(terminal.Size())                   // it may have changed meanwhile
		fmt.Fprint(c.Out.Stdout, resetModes, "\x1b[H\x1b[2J") // a redraw takes a plain and empty screen
		return process.Wait(c.Out.Stdout, c.Out.Stderr)
	}
	code, err := show(true)
	passing := func() bool {
		if err != nil {
			return api.HasCode(err, api.CodeLost) || api.HasCode(err, api.CodeUnavailable)
		}
		// An agent that a change of folders has ended comes back.
		sandbox, _ := c.Sandbox(ctx, name)
		return sandbox.State == api.Preparing
	}
	// The first tries may still reach the service that is dying.
	for lost := time.Now(); passing() && time.Since(lost) < reattachPatience; {
		time.Sleep(200 * time.Millisecond)
		began := time.Now()
		c.AwaitRemote(ctx)
		if code, err = show(false); time.Since(began) > time.Second {
			lost = time.Now()
		}
	}
	fmt.Fprint(c.Out.Stdout, resetModes)
	restore()
	if ctx.Err() != nil {
		fmt.Fprintf(c.Out.Stdout, "\x1b[%dH\n", terminal.Size().Rows)
		c.Out.Note("Detached. %s runs on; the same command attaches again.", name)
		return nil
	}
	return exit.PassOn(code, err)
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
