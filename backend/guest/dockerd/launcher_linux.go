package dockerd

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

const (
	shimDir = runDir + "/bin"
	// An engine that ends sooner than this, so many times in a row, will not run.
	steadyAfter, mostTries = 30 * time.Second, 3
)

// launch runs as root of the new namespaces. It stays in the sandbox's network, but for one thread.
func launch(listening func() []netip.AddrPort) error {
	socket := inheritedSocket()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGHUP) // one that is meant for dockerd
	if err := prepareMounts(); err != nil {
		return err
	}
	inside, err := newNetwork()
	if err != nil {
		return err
	}
	if err := publishPorts(inside, listening); err != nil {
		return err
	}
	for tries := 1; ; tries++ {
		engine, err := dockerd(inside, socket)
		if err != nil {
			return err
		}
		began := time.Now()
		if err := inside.do(engine.Start); err != nil {
			return err
		}
		ended := engine.Wait()
		if time.Since(began) > steadyAfter || ended == nil {
			tries = 0
		} else if tries == mostTries {
			return fmt.Errorf("dockerd does not stay up (%w)", ended)
		}
		time.Sleep(time.Second)
	}
}

// prepareMounts makes the mounts and files that only the engine sees.
func prepareMounts() error {
	// Masks that are mounted later pass from the sandbox through here to the containers. Nothing passes back.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SHARED, ""); err != nil {
		return fmt.Errorf("the system lets a user namespace mount nothing: %w", err)
	}
	for _, folder := range inMemory {
		if err := unix.Mount("tmpfs", folder, "tmpfs", unix.MS_NODEV|unix.MS_NOSUID, "mode=755"); err != nil {
			return fmt.Errorf("mounting %s: %w", folder, err)
		}
	}
	err := errors.Join(os.MkdirAll(shimDir, 0o755), os.MkdirAll(dataDir, 0o711),
		os.WriteFile(runDir+"/resolv.conf", fmt.Appendf(nil, "nameserver %s\n", Gateway), 0o644))
	for program, command := range map[string]string{"runc": "runc", "docker-proxy": "proxy"} {
		script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s \"$@\"\n", link.GuestPath, link.DockerCommand, command)
		err = errors.Join(err, os.WriteFile(path.Join(shimDir, program), []byte(script), 0o755))
	}
	if err != nil {
		return err
	}
	return os.NewSyscallError("mount", unix.Mount(runDir+"/resolv.conf", "/etc/resolv.conf", "", unix.MS_BIND, ""))
}

func dockerd(inside *network, socket *os.File) (*exec.Cmd, error) {
	program, err := installed("dockerd")
	if err != nil {
		return nil, err
	}
	own, _ := os.ReadFile(ownSettings) // there may be none
	joined, err := settings(own, inside.redirects)
	if err == nil {
		err = os.WriteFile(runDir+"/daemon.json", joined, 0o644)
	}
	if err != nil {
		return nil, err
	}
	// It takes over a socket that is open already only if LISTEN_PID names it.
	cmd := exec.Command("/bin/sh", "-c", `LISTEN_PID=$$ exec "$0" "$@"`, program, "--host=fd://", "--config-file="+runDir+"/daemon.json")
	// Through the proxy, a refused pull says why.
	cmd.Env = []string{
		"PATH=" + shimDir + ":" + systemPath, "LISTEN_FDS=1", "HOME=" + link.HomeDir, "XDG_RUNTIME_DIR=" + runDir, xtablesLock,
		"SSL_CERT_FILE=" + link.CABundle,
		"HTTP_PROXY=http://" + inside.proxy, "HTTPS_PROXY=http://" + inside.proxy, "NO_PROXY=" + link.DockerHostName,
	}
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stderr, os.Stderr, []*os.File{socket}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	return cmd, nil
}
