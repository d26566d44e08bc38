//go:build unix

package guest

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"paddock/backend/api"
	"paddock/backend/guest/vt"
	"paddock/backend/internal/process"
)

const endOfText = 4 // Ctrl-D

// tty is the guest's side of a pseudo-terminal.
type tty struct{ *os.File }

func startOnTTY(runner *process.Runner, spec process.Spec, size api.Size) (tty, *process.Tree, error) {
	blocking, theirs, err := pty.Open()
	if err != nil {
		return tty{}, nil, err
	}
	defer theirs.Close()
	defer blocking.Close()
	// A polled copy takes deadlines, and holds no thread while it waits.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return tty{}, nil, err
	}
	_ = unix.SetNonblock(fd, true)
	ours := tty{os.NewFile(uintptr(fd), theirs.Name())}
	ours.resize(api.Size{Cols: 80, Rows: 24})
	ours.resize(size)

	spec.Stdin, spec.Stdout, spec.Stderr, spec.TTY = theirs, theirs, theirs, true
	spec.Env = append(spec.Env, "TERM=xterm-256color", "COLORTERM=truecolor") // the later of two entries wins
	tree, err := runner.Start(spec)
	if err != nil {
		ours.Close()
	}
	return ours, tree, err
}

func (t tty) resize(size api.Size) {
	if raw, err := t.SyscallConn(); err == nil && size.Cols > 0 && size.Rows > 0 {
		_ = raw.Control(func(fd uintptr) {
			_ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: size.Cols, Row: size.Rows})
		})
	}
}

// hasJob reports whether the foreground belongs to another than the program that was started, which leads the session.
func (t tty) hasJob() (busy bool) {
	if raw, err := t.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if group, err := unix.IoctlGetInt(int(fd), unix.TIOCGPGRP); err == nil && group > 0 {
				session, _ := unix.Getsid(group) // it fails for a pipeline whose first program has ended
				busy = session != group
			}
		})
	}
	return busy
}

// copyTo copies output until the program has ended and its last output is out,
// even if a background job keeps the terminal open.
func (t tty) copyTo(w io.Writer, tree *process.Tree) {
	go func() {
		tree.Wait()
		_ = t.SetReadDeadline(time.Unix(1, 0))
	}()
	if _, err := io.Copy(vt.ReadTitles(t.Name(), w), t.File); !errors.Is(err, os.ErrDeadlineExceeded) {
		return
	}
	raw, err := t.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		buffer := make([]byte, 4096)
		for range 64 { // more than a terminal buffers
			n, _ := unix.Read(int(fd), buffer)
			if n <= 0 {
				return
			}
			_, _ = w.Write(buffer[:n])
		}
	})
}
