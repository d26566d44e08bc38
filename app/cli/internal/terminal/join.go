package terminal

import (
	"io"

	"paddock/backend/client"
)

// Join gives a process this program's input and output, and with tty its terminal, until it ends. The input may be nil.
func Join(process *client.Process, tty bool, stdin io.Reader, stdout, stderr io.Writer) (status int, err error) {
	defer process.Close()
	if tty {
		defer OnResize(func() { _ = process.Resize(Size()) })()
		_ = process.Resize(Size()) // it may have changed meanwhile
		if stdin != nil {
			defer Raw()()
			stdin = Keys(stdin)
		}
	}
	if stdin != nil {
		go func() {
			_, _ = io.Copy(process, stdin) // Wait reports a lost connection
			_ = process.EndInput()
		}()
	}
	return process.Wait(stdout, stderr)
}
