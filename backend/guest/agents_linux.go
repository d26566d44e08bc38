package guest

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/atomicfile"
)

// writeAgentSettings writes the agents' settings as root. A full or odd /etc is no reason not to start.
func writeAgentSettings(settings map[string]string) {
	runtime.LockOSThread() // the call below changes this thread alone
	defer runtime.UnlockOSThread()
	own, _ := unix.SetfsuidRetUid(0)
	defer unix.Setfsuid(own) //nolint:errcheck // it cannot fail
	for name, text := range settings {
		path := filepath.Join("/etc", name)
		if old, err := os.ReadFile(path); err == nil && string(old) == text {
			continue
		}
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		_ = atomicfile.Write(path, []byte(text), 0o644)
	}
}
