package terminal

import (
	"errors"
	"io"
	"runtime"
)

// Keys reads what is typed while the terminal is Raw. Any other input is returned as it is.
func Keys(stdin io.Reader) io.Reader { return keys(runtime.GOOS, Is(stdin), stdin) }

func keys(goos string, isTerminal bool, stdin io.Reader) io.Reader {
	if goos == "windows" && isTerminal {
		return console{stdin}
	}
	return stdin
}

// console gives Ctrl-Z back, which Go reports as the end of a Windows console's input, even a raw one's.
// A console that is closed gives another error.
type console struct{ io.Reader }

func (c console) Read(into []byte) (int, error) {
	const ctrlZ = 0x1a
	count, err := c.Reader.Read(into)
	if errors.Is(err, io.EOF) && len(into) > 0 {
		into[0] = ctrlZ
		return 1, nil
	}
	return count, err
}
