package machine

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"paddock/backend/engine/command"
	"paddock/backend/internal/subpath"
)

// Plan returns the machine to make where there is none, and the command that downloads and makes it.
func (m *Manager) Plan(ctx context.Context, size Size) (Machine, command.Command) {
	planned, args := Machine{Name: "podman-machine-default"}, slices.Concat([]string{"init"}, size.flags())
	switch m.OS {
	case "darwin":
		// Podman 6 defaults to libkrun, whose program Homebrew does not have.
		if os.Getenv(providerVariable) == "" && !m.Runner.Has("krunkit") && !PodmanVersion(ctx, m.Runner).Before(6, 0) {
			planned.Provider = "applehv"
		}
	case "linux":
		planned.startEnv = helperEnv(m.Runner)
		// It gets the home alone, unless it is given a whole list.
		if home, data := resolve(m.UserHome), resolve(m.Data); home != "" && data != "" && !subpath.Slash.Within(home, data) {
			args = append(args, "--volume", home+":"+home, "--volume", data+":"+data)
		}
	}
	return planned, planned.command(args...)
}

// resolve leaves a path that does not exist as it is.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return resolved
	}
	return path
}
