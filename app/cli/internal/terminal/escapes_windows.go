package terminal

import "golang.org/x/sys/windows"

// The console that came before Windows Terminal prints escape sequences as text, unless it is asked to follow them.
func init() {
	for _, output := range []windows.Handle{windows.Stdout, windows.Stderr} {
		var mode uint32
		if windows.GetConsoleMode(output, &mode) == nil {
			_ = windows.SetConsoleMode(output, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) // at worst it stays as it was
		}
	}
}
