package mounter

import (
	"os"
	"path"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// prepareNesting is a mounter's part in the engine inside a sandbox. It may be repeated.
func prepareNesting(folder string) error {
	if folder != "/proc" {
		// From now on the engine's copy of a shared folder gets the masks that are mounted in it. The computer's does not.
		return withHandle(folder, func(shared handle) error {
			attributes := &unix.MountAttr{Propagation: unix.MS_SHARED}
			return os.NewSyscallError("mount_setattr", unix.MountSetattr(shared.fd, "", unix.AT_EMPTY_PATH, attributes))
		})
	}
	// A /proc that can be written would let root, under a rootful engine, change the computer's kernel. This one,
	// and so any that is made from now on, cannot. It lacks the engine's masks, as it is not copied with what is below it.
	err := copyMount("/proc", path.Join(link.BootDir, link.ProcFolder), unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	if err != nil {
		return err
	}
	// Whoever opens these files gets those of their own network.
	return copyMount("/proc/sys/net", "/proc/sys/net", unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})
}

func withHandle(name string, use func(handle) error) error {
	opened, err := openTop(name)
	if err != nil {
		return err
	}
	defer opened.close()
	return use(opened)
}

// copyMount shows source at target with other attributes, unless something is mounted there.
func copyMount(source, target string, attributes unix.MountAttr) error {
	return withHandle(target, func(at handle) error {
		var facts unix.Statx_t
		if err := unix.Statx(at.fd, "", unix.AT_EMPTY_PATH, 0, &facts); err != nil || facts.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0 {
			return os.NewSyscallError("statx", err)
		}
		tree, err := unix.OpenTree(unix.AT_FDCWD, source, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
		if err != nil {
			return os.NewSyscallError("open_tree", err)
		}
		defer unix.Close(tree)
		if err := unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH, &attributes); err != nil {
			return os.NewSyscallError("mount_setattr", err)
		}
		return moveOnto(at, tree)
	})
}
