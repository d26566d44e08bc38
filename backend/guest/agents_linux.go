package guest

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/atomicfile"
	"paddock/backend/link"
)

func (c *container) answer(stream *link.Stream, request link.Request) error {
	if request.Op == link.OpAgent {
		return c.turns.follow(stream)
	}
	return c.network.answer(stream, request)
}

// settleAgents writes the agents' settings as root. A full or odd /etc is no reason not to start.
func (c *container) settleAgents(agents link.Agents) {
	c.turns.setSigns(agents.Signs)
	runtime.LockOSThread() // the call below changes this thread alone
	defer runtime.UnlockOSThread()
	own, _ := unix.SetfsuidRetUid(0)
	defer unix.Setfsuid(own) //nolint:errcheck // it cannot fail
	for name, text := range agents.Settings {
		path := filepath.Join("/etc", name)
		if old, err := os.ReadFile(path); err == nil && string(old) == text {
			continue
		}
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		_ = atomicfile.Write(path, []byte(text), 0o644)
	}
}
