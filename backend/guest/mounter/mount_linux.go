package mounter

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"paddock/backend/guest/files"
	"paddock/backend/link"
)

// The agent can change every path that is used here, and at any moment. So each
// is opened once, through no symlink, and mounted by its descriptor.

func applyAll(process int, mounts []link.Mount) []link.MountFailure {
	var failures []link.MountFailure
	for _, mount := range mounts {
		if err := apply(process, mount); err != nil {
			more, _ := errors.AsType[sharesError](err)
			failures = append(failures, link.MountFailure{Mount: mount, SharesFailure: more.SharesFailure, Cause: err.Error()})
		}
	}
	return failures
}

// apply makes a mount, unless it is in place or there is nothing to hide.
func apply(process int, mount link.Mount) error {
	if mount.Redirect {
		return redirectIn(process)
	}
	if mount.Shares != nil {
		return changeShares(process, *mount.Shares)
	}
	if mount.Nesting {
		return prepareNesting(mount.Folder)
	}
	folder, err := openTop(mount.Folder)
	if err != nil {
		return err
	}
	defer folder.close()
	// Or in a VM a mask would seem to be in place, and drop off later, under the very program that reads the file.
	files.Refresh(folder.fd, string(mount.Path))
	if mount.SameAs != nil {
		return checkSame(folder, string(mount.Path), string(mount.SameAs))
	}
	if mount.Unmount {
		return unmount(folder, string(mount.Path))
	}
	// First, since a symlink that is in place needs no more than new content. A failure leaves the empty mask.
	standIn, noStandIn := openStandIn(mount)
	if noStandIn == nil {
		defer standIn.close()
	}
	target, err := folder.open(string(mount.Path))
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) {
		return nil
	} else if err != nil {
		return err
	}
	defer target.close()
	isFolder := target.Mode&unix.S_IFMT == unix.S_IFDIR
	var source handle
	switch {
	case mount.Private && !isFolder:
		return nil
	case mount.Private:
		source, err = openOwn(link.PrivateDir, mount)
	case isFolder:
		source, err = openTop(path.Join(link.BootDir, link.MaskFolder))
	case noStandIn == nil:
		return mountOver(target, standIn, mount.StandIn.ReadOnly)
	default:
		source, err = openTop(path.Join(link.BootDir, link.MaskFile))
	}
	if err != nil {
		return err
	}
	defer source.close()
	return mountOver(target, source, false)
}

func mountOver(target, source handle, readOnly bool) error {
	if source.Dev == target.Dev && source.Ino == target.Ino {
		return nil
	}
	// Recursive, so that no source can expose what a mask below it hides.
	tree, err := unix.OpenTree(source.fd, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_EMPTY_PATH|unix.AT_RECURSIVE)
	if err != nil {
		return os.NewSyscallError("open_tree", err)
	}
	defer unix.Close(tree)
	if readOnly {
		// Before Linux 5.12 the stand-in stays writable, which costs the computer nothing.
		_ = unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	}
	if err := moveOnto(target, tree); !errors.Is(err, unix.ENOENT) {
		return err
	}
	return nil // replaced just now; the service hears of the new one
}

// checkSame fails unless two paths lead to the same place, or the first leads nowhere.
func checkSame(folder handle, name, other string) error {
	first, err := folder.open(name)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to reach
	}
	defer first.close()
	second, err := folder.open(other)
	if err != nil {
		return err
	}
	defer second.close()
	if first.Dev != second.Dev || first.Ino != second.Ino {
		return errors.New("another spelling leads past the mount")
	}
	return nil
}

// unmount takes every mount off a file.
func unmount(folder handle, name string) error {
	above, err := folder.open(path.Dir(name))
	if err != nil {
		return nil //nolint:nilerr // the file has gone, and its masks with it
	}
	defer above.close()
	if err := unix.Fchdir(above.fd); err != nil {
		return os.NewSyscallError("fchdir", err)
	}
	for err == nil {
		err = unix.Unmount(path.Base(name), unix.MNT_DETACH|unix.UMOUNT_NOFOLLOW)
	}
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOENT) {
		return nil
	}
	return os.NewSyscallError("umount", err)
}

// ownFolder is the folder, below one in the home, that serves a mount.
func ownFolder(below string, mount link.Mount) string {
	return fmt.Sprintf("%s/%.8x", below, sha256.Sum256([]byte(path.Join(mount.Folder, string(mount.Path)))))
}

// openOwn opens an ownFolder, making it if need be.
func openOwn(below string, mount link.Mount) (handle, error) {
	at, err := openTop(link.HomeDir)
	if err != nil {
		return at, err
	}
	uid, gid := int(at.Uid), int(at.Gid)
	for name := range strings.SplitSeq(ownFolder(below, mount), "/") {
		made := unix.Mkdirat(at.fd, name, 0o755) == nil
		inner, err := at.open(name)
		at.close()
		if err != nil {
			return inner, err
		}
		if at = inner; made {
			if err := unix.Fchownat(at.fd, "", uid, gid, unix.AT_EMPTY_PATH); err != nil {
				at.close()
				return at, os.NewSyscallError("chown", err)
			}
		}
	}
	return at, nil
}

// handle is a file or folder, held by a descriptor that cannot read it.
type handle struct {
	fd int
	unix.Stat_t
}

// openTop opens a path that the engine has mounted. An image may have symlinks on the way there.
func openTop(name string) (handle, error) {
	return openHandle(unix.AT_FDCWD, name, unix.RESOLVE_NO_MAGICLINKS)
}

func (s handle) open(name string) (handle, error) {
	return openHandle(s.fd, name, unix.RESOLVE_BENEATH|unix.RESOLVE_NO_SYMLINKS)
}

func openHandle(from int, name string, resolve uint64) (s handle, err error) {
	if s.fd, err = unix.Openat2(from, name, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: resolve}); err != nil {
		return s, &os.PathError{Op: "open", Path: name, Err: err}
	}
	if err = unix.Fstat(s.fd, &s.Stat_t); err != nil {
		s.close()
	}
	return s, err
}

func (s handle) close() { _ = unix.Close(s.fd) }
