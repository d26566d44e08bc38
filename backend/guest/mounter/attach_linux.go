package mounter

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// sharesError is a failure of link.Shares.
type sharesError struct {
	error
	link.SharesFailure
}

// outside runs work among the mounter's own mounts. Only the thread that called enter is among the sandbox's.
func outside(work func() error) error {
	done := make(chan error)
	go func() { done <- work() }()
	return <-done
}

// share is a folder as the mounter's own container has it.
type share struct {
	path   string
	source *mountinfo.Info
	top    unix.Stat_t
	// shownAt are the paths at which the sandbox has the same folder, in the same mode.
	shownAt []string
	// id is that of the sandbox's mount.
	id int
}

func (s share) inPlace() bool { return slices.Equal(s.shownAt, []string{s.path}) }

func readTable(from int, name string) ([]*mountinfo.Info, error) {
	fd, err := unix.Openat(from, name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), name)
	defer file.Close()
	return mountinfo.GetMountsFromReader(file, nil)
}

// findShares goes by what is mounted and not by where, since the agent can rename the folders above a mount.
func findShares(process int, paths []string) (shares []share, err error) {
	theirs, err := readTable(process, "mountinfo")
	if err != nil {
		return nil, err
	}
	readOnly := func(mount *mountinfo.Info) bool { return strings.HasPrefix(mount.Options, "ro") }
	err = outside(func() error {
		own, err := readTable(unix.AT_FDCWD, "/proc/thread-self/mountinfo")
		if err != nil {
			return err
		}
		for _, path := range paths {
			found := share{path: path}
			at := slices.IndexFunc(own, func(mount *mountinfo.Info) bool { return mount.Mountpoint == path })
			if at < 0 || unix.Stat(path, &found.top) != nil {
				return fmt.Errorf("the engine has not mounted %s", path)
			}
			found.source = own[at]
			for _, mount := range theirs {
				if mount.Major == found.source.Major && mount.Minor == found.source.Minor && mount.Root == found.source.Root &&
					readOnly(mount) == readOnly(found.source) {
					found.shownAt, found.id = append(found.shownAt, mount.Mountpoint), mount.ID
				}
			}
			if len(found.shownAt) > 0 && !found.inPlace() {
				return fmt.Errorf("%s has another path inside", path)
			}
			shares = append(shares, found)
		}
		return nil
	})
	return shares, err
}

func changeShares(process int, change link.Shares) error {
	if len(change.Detach) > 0 {
		return detach(process, change.Detach, change.End)
	}
	return attach(process, change.Attach, change.Covers)
}

// attach lays the covers on the mounter's own mount of each folder, and moves a copy of the whole into the sandbox in one step.
func attach(process int, paths []string, covers []link.Mount) error {
	shares, err := findShares(process, paths)
	if shares = slices.DeleteFunc(shares, share.inPlace); err != nil {
		return err
	}
	defer letGo(append(slices.Clip(paths), link.HomeDir))
	if err := borrowHome(); err != nil {
		return err
	}
	var trees []int
	defer func() {
		for _, tree := range trees {
			_ = unix.Close(tree)
		}
	}()
	err = outside(func() error {
		if failures := applyAll(process, covers); len(failures) > 0 {
			return fmt.Errorf("cannot mount over %q (%s)", failures[0].Path, failures[0].Cause)
		}
		for _, s := range shares {
			tree, err := unix.OpenTree(unix.AT_FDCWD, s.path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
			if err != nil {
				return os.NewSyscallError("open_tree", err)
			}
			trees = append(trees, tree)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, s := range shares {
		target, err := makeMountPoint(s.path)
		if err == nil {
			err = moveOnto(target, trees[i])
			target.close()
		}
		if err != nil {
			return sharesError{err, link.SharesFailure{Changed: i > 0}}
		}
	}
	return nil
}

// borrowHome mounts the sandbox's home, where stand-ins and private folders lie, in the mounter's own container.
// Were the engine to do that, it would refuse to remove the home until the mounter is gone.
func borrowHome() error {
	return withHandle(link.HomeDir, func(home handle) error {
		tree, err := unix.OpenTree(home.fd, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_EMPTY_PATH|unix.AT_RECURSIVE)
		if err != nil {
			return os.NewSyscallError("open_tree", err)
		}
		defer unix.Close(tree)
		return outside(func() error {
			if err := os.MkdirAll(link.HomeDir, 0o755); err != nil {
				return err
			}
			return withHandle(link.HomeDir, func(own handle) error { return moveOnto(own, tree) })
		})
	})
}

// letGo unmounts the mounter's own mounts of folders, as it may run on after they are unshared.
func letGo(paths []string) {
	_ = outside(func() error {
		for _, path := range paths {
			_ = unix.Unmount(path, unix.MNT_DETACH) // else their disk stays busy until it ends
		}
		return nil
	})
}

func moveOnto(target handle, tree int) error {
	return os.NewSyscallError("move_mount", unix.MoveMount(tree, "", target.fd, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH))
}

// makeMountPoint keeps to the sandbox's own files. Through a symlink or a mount, the agent could lay the folder over Paddock's.
func makeMountPoint(path string) (handle, error) {
	at, err := openTop("/")
	if err != nil {
		return at, err
	}
	uid, gid := int(at.Uid), int(at.Gid)
	for name := range strings.SplitSeq(path[1:], "/") {
		if unix.Mkdirat(at.fd, name, 0o755) == nil {
			_ = unix.Fchownat(at.fd, name, uid, gid, unix.AT_SYMLINK_NOFOLLOW) // else it is the agent's, who has sudo
		}
		inner, err := openHandle(at.fd, name, unix.RESOLVE_BENEATH|unix.RESOLVE_NO_SYMLINKS|unix.RESOLVE_NO_XDEV)
		if at.close(); err != nil {
			return inner, err
		}
		at = inner
	}
	return at, nil
}
