package dockerd

import (
	"errors"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"

	"paddock/backend/link"
)

const (
	dockerSocket = "/run/docker.sock"
	// In the home, images and volumes outlive the container, count against the disk cap, and go with the sandbox.
	dataDir = link.HomeDir + "/.paddock/docker"
	// runDir is in memory, and seen only in the engine's namespaces.
	runDir = link.RunDir + "/docker"

	systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/libexec/docker"
)

// Run carries out one of the commands that the package's description lists.
// listening lists the TCP listeners in the calling thread's network.
func Run(args []string, out io.Writer, listening func() []netip.AddrPort) error {
	if len(args) == 0 {
		args = []string{""}
	}
	switch command, rest := args[0], args[1:]; command {
	case "start":
		return start()
	case "watch":
		return watch()
	case "keep":
		return launch(listening)
	case "runc":
		return runc(rest)
	case "proxy":
		return proxy(rest)
	case "try":
		return try(out)
	case "await":
		return await(out)
	case "serve":
		return serve()
	case "call":
		return call(rest)
	}
	return errors.New("usage: paddock-guest containers start|try (Paddock runs it for you)")
}

func self(args ...string) *exec.Cmd {
	return exec.Command(link.GuestPath, append([]string{link.DockerCommand}, args...)...)
}

// installed finds one of the image's programs, whatever PATH is.
func installed(name string) (string, error) {
	for _, folder := range filepath.SplitList(systemPath) {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(folder, name), nil
		}
	}
	return "", errors.New(name + " is not installed")
}
