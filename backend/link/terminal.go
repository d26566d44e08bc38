package link

import (
	"strings"

	"paddock/backend/api"
)

// What the service asks of a guest about its terminals, beside OpTerminal.
const (
	OpTerminals     Op = "terminals"     // nothing → []api.Terminal
	OpCloseTerminal Op = "closeTerminal" // its id → nothing
)

// IsShell tells a shell's id from that of the terminal of the sandbox's own agent.
func IsShell(terminal string) bool { return strings.HasPrefix(terminal+"/", api.ShellTerminal+"/") }
