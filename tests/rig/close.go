package rig

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// Close quits its Paddock, and removes all that it made.
func (c *Computer) Close() error {
	_, quitErr := c.Output("paddock", "quit")
	if c.stopDocker != nil {
		c.stopDocker()
	}
	_, removeErr := c.Output("podman", "rm", "--all", "--force", "--time", "0")
	if c.UID == os.Geteuid() && c.Rootless {
		// Files of subordinate ids can be removed only inside the user namespace.
		_, _ = c.Output("podman", "unshare", "sh", "-c", `umount -l "$0/overlay"; rm -rf "$0"`, c.Path("storage"))
	}
	var err error
	// A helper of Podman's that is just ending may still make a file or a mount.
	for range 50 {
		c.endHelpers()
		unmount(c.Path(cachedLayers))
		unmount(c.Path("storage/overlay"))
		unmount(c.Path("storage"))
		if err = os.RemoveAll(c.Dir); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return errors.Join(quitErr, removeErr, err)
}

// endHelpers ends what this Computer's Podman leaves running: the process that
// holds a rootless namespace open, and the monitors of finished execs, which
// would recreate the storage five minutes later.
func (c *Computer) endHelpers() {
	pause, _ := os.ReadFile(c.Path("run/libpod/tmp/pause.pid"))
	_ = os.Remove(c.Path("run/libpod/tmp/pause.pid"))
	pids := []string{string(pause)}
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range processes {
		command, _ := os.ReadFile(path)
		program, _, _ := bytes.Cut(command, []byte{0})
		if filepath.Base(string(program)) == "conmon" && bytes.Contains(command, []byte(c.Path("storage"))) {
			pids = append(pids, filepath.Base(filepath.Dir(path)))
		}
	}
	for _, text := range pids {
		if pid, err := strconv.Atoi(text); err == nil && pid > 1 {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
