// Package terminal finds, measures and switches the terminal that the program runs in.
package terminal

import (
	"io"
	"os"

	"golang.org/x/term"

	"paddock/backend/api"
)

// ResetModes undoes what a full-screen program may have left switched on.
const ResetModes = "\x1b[<u\x1b[>4m\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l" +
	"\x1b[?2031l\x1b[?1047l\x1b[?25h\x1b[0m\x1b[?1l\x1b>\x1b[4l\x1b[?7h\x1b[?2026l\x1b[0 q\x1b(B\x0f" +
	"\x1b7\x1b[r\x1b8\x1b[<u" // the margins move the cursor, and each screen has its own keyboard flags

// Size is that of the terminal, or 80 by 24 if there is none.
func Size() api.Size {
	for _, file := range []*os.File{os.Stdout, os.Stderr, os.Stdin} { // output may go through a pipe
		if cols, rows, err := term.GetSize(int(file.Fd())); err == nil && cols > 0 && rows > 0 {
			return api.Size{Cols: uint16(cols), Rows: uint16(rows)}
		}
	}
	return api.Size{Cols: 80, Rows: 24}
}

// Raw passes each key on as it is typed, until restore is called.
func Raw() (restore func()) {
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return func() {}
	}
	return func() { _ = term.Restore(fd, before) }
}

// Is reports whether a reader or a writer is a terminal.
func Is(stream any) bool {
	if writer, writes := stream.(io.Writer); writes {
		stream = Bare(writer)
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Bare returns the stream beneath a writer that wraps one, such as another program needs.
func Bare(writer io.Writer) io.Writer {
	if wrapper, wraps := writer.(interface{ Unwrap() io.Writer }); wraps {
		return wrapper.Unwrap()
	}
	return writer
}

// TakesColour reports whether a writer is a terminal whose user has not set NO_COLOR.
func TakesColour(stream any) bool { return Is(stream) && os.Getenv("NO_COLOR") == "" }
