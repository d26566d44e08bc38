package rig

import (
	"os"

	"golang.org/x/sys/unix"
)

// makeStorage makes the folder for Podman's images: in memory where there is
// plenty, since writing and deleting images is most of the tests' time on a disk.
func makeStorage(path string) error {
	if err := os.Mkdir(path, 0o700); err != nil {
		return err
	}
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) != nil || system.Totalram*uint64(system.Unit) < 20<<30 ||
		unix.Mount("tmpfs", path, "tmpfs", 0, "size=20g,mode=700") != nil {
		return nil
	}
	// A rootless overlay needs user attributes, which an older kernel's tmpfs lacks.
	if unix.Setxattr(path, "user.probe", nil, 0) != nil {
		unmount(path)
	}
	return nil
}

// unmount does nothing to a path that is no mount.
func unmount(path string) { _ = unix.Unmount(path, unix.MNT_DETACH) }
