package guest

import (
	"os"

	"paddock/backend/internal/suspend"
)

// SuspendCommand runs Suspend.
const SuspendCommand = suspend.Command

// Suspend pauses or resumes the container's processes from inside, for an engine that cannot.
func Suspend(action string) error { return suspend.Run(action, os.Stdout) }
