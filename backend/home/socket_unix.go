//go:build unix

package home

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// A socket's path holds 104 bytes on macOS and 108 on Linux.
const maxSocketPath = 100

// Socket is the path of the named socket. When the installation's own path is too long
// for one, it lies in a private folder under /tmp.
func (h Home) Socket(name string) (string, error) {
	if path := filepath.Join(h.Runtime, name+".sock"); len(path) <= maxSocketPath {
		return path, nil
	}
	folder := h.spareFolder()
	if err := os.Mkdir(folder, 0o700); err != nil && !os.IsExist(err) {
		return "", err
	}
	info, err := os.Lstat(folder)
	if err != nil {
		return "", err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Geteuid() || info.Mode() != os.ModeDir|0o700 {
		return "", fmt.Errorf("%s is not a private folder of yours: remove it, or choose a shorter %s", folder, Variable)
	}
	return filepath.Join(folder, name+".sock"), nil
}

func (h Home) spareFolder() string {
	return fmt.Sprintf("/tmp/paddock-%d-%s", os.Geteuid(), h.Fingerprint())
}

func (h Home) socketFolders() []string {
	const longestName = "12345678.sock" // a sandbox's id
	if len(filepath.Join(h.Runtime, longestName)) <= maxSocketPath {
		return nil
	}
	return []string{h.spareFolder()}
}

// Listen opens the service's socket. The caller holds the service's lock.
func (h Home) Listen() (net.Listener, error) {
	path, err := h.Socket("paddock")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path) // left by a service that was killed
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, 0o600)
}

// Dial connects to the service's socket.
func (h Home) Dial(ctx context.Context) (net.Conn, error) {
	path, err := h.Socket("paddock")
	if err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "unix", path)
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
