package service

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/shirou/gopsutil/v4/host"

	"paddock/backend/engine/command"
	"paddock/backend/engine/doctor"
	"paddock/backend/engine/podman"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/home"
)

// thisComputer tells the pool where Podman is: on macOS and Windows, in its machine.
// On Linux the machine is an engine of its own, for those who choose it.
func thisComputer(h home.Home, pool *podman.Pool) *doctor.Computer {
	computer := doctor.ThisComputer()
	computer.Restart = pool.Restart
	pool.Native = computer.OS == "linux" && os.Getenv("PADDOCK_PODMAN_MACHINE") != "1"
	if !pool.Native {
		_ = os.Setenv("PATH", command.FullPath(computer.OS, os.Getenv)) // it is a valid name
	}
	userHome, _ := os.UserHomeDir() // without one, Podman has no machine either
	computer.VM = &machine.Manager{
		OS: computer.OS, Runner: computer.Runner, Note: filepath.Join(h.State, "machine.json"), Booted: booted, UserHome: userHome, Data: h.Data,
	}
	pool.Machine, computer.Native = computer.VM, pool.Native
	return &computer
}

func booted() time.Time {
	seconds, _ := host.BootTime() // if it is never known, every run compares equal
	return time.Unix(int64(seconds), 0)
}

// releaseMachine stops a Podman machine that Paddock started.
func releaseMachine(manager *machine.Manager) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	return manager.Release(ctx)
}
