// Package terminal finds, measures and switches the terminal that the program runs in.
package terminal

import (
	"os"

	"golang.org/x/term"

	"paddock/backend/api"
)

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
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// TakesColour reports whether a writer is a terminal whose user has not set NO_COLOR.
func TakesColour(stream any) bool { return Is(stream) && os.Getenv("NO_COLOR") == "" }
