package podman

import (
	"context"
	"os/exec"
	"runtime"
)

// Present reports whether this computer has Podman, running or not.
func Present(ctx context.Context) bool {
	_, err := exec.LookPath("podman")
	return err == nil || runtime.GOOS == "linux" && checkReachable(ctx, "unix", systemSocket()) == nil
}
