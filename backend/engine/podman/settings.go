package podman

import (
	"log/slog"
	"os"
	"path/filepath"

	"paddock/backend/home"
	"paddock/backend/internal/atomicfile"
)

const overrideVariable = "CONTAINERS_CONF_OVERRIDE"

// By default a process stays for five minutes after each exec, and ignores SIGTERM. A logout or a shutdown would wait for
// it until systemd gives up, after 90 seconds. It keeps the exec's status, for which Paddock never asks.
const settings = "[engine]\nexit_command_delay = 2\n"

// settingsEnv gives a Podman service of our own its settings, unless the user's have taken that place.
func settingsEnv(h home.Home) []string {
	if os.Getenv(overrideVariable) != "" {
		return nil
	}
	file := filepath.Join(h.State, "containers.conf")
	if kept, _ := os.ReadFile(file); string(kept) != settings {
		// Podman must start on a full disk too, to free it.
		if err := atomicfile.Write(file, []byte(settings), 0o600); err != nil {
			slog.Warn("Podman keeps its default settings", "error", err)
			return nil
		}
	}
	return []string{overrideVariable + "=" + file}
}
