package mounter

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// The agent can change every path that is used here, and at any moment. So each
// is opened once, through no link, and mounted by its descriptor.

func layAll(covers []link.Mount) []link.MountFailure {
	var failures []link.MountFailure
	for _, cover := range covers {
		if err := lay(cover); err != nil {
			failures = append(failures, link.MountFailure{Mount: cover, Cause: err.Error()})
		}
	}
	return failures
}

// lay mounts a cover, unless it is in place or there is nothing to cover.
func lay(cover link.Mount) error {
	if cover.Nesting {
		return prepareNesting(cover.Folder)
	}
	folder, err := openTop(cover.Folder)
	if err != nil {
		return err
	}
	defer folder.close()
	if cover.Unmount {
		return lift(folder, string(cover.Path))
	}
	// First, since a link that is in place needs no more than new content. A failure leaves the empty mask.
	standIn, noStandIn := openStandIn(cover)
	if noStandIn == nil {
		defer standIn.close()
	}
	target, err := folder.open(string(cover.Path))
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) {
		return nil
	} else if err != nil {
		return err
	}
	defer target.close()
	isFolder := target.Mode&unix.S_IFMT == unix.S_IFDIR
	var source spot
	switch {
	case cover.Private && !isFolder:
		return nil
	case cover.Private:
		source, err = openOwn(link.PrivateDir, cover)
	case isFolder:
		source, err = openTop(path.Join(link.BootDir, link.MaskFolder))
	case noStandIn == nil:
		return mountOver(target, standIn, cover.StandIn.ReadOnly)
	default:
		source, err = openTop(path.Join(link.BootDir, link.MaskFile))
	}
	if err != nil {
		return err
	}
	defer source.close()
	return mountOver(target, source, false)
}

func mountOver(target, source spot, readOnly bool) error {
	if source.Dev == target.Dev && source.Ino == target.Ino {
		return nil
	}
	// Recursive, so that no source can bare what a mask below it covers.
	tree, err := unix.OpenTree(source.fd, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_EMPTY_PATH|unix.AT_RECURSIVE)
	if err != nil {
		return os.NewSyscallError("open_tree", err)
	}
	defer unix.Close(tree)
	if readOnly {
		// Before Linux 5.12 the stand-in stays writable, which costs the computer nothing.
		_ = unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	}
	err = unix.MoveMount(tree, "", target.fd, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
	if errors.Is(err, unix.ENOENT) {
		return nil // replaced just now; the service hears of the new one
	}
	return os.NewSyscallError("move_mount", err)
}

// lift unmounts all that lies on a file.
func lift(folder spot, name string) error {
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

// ownFolder is the folder, below one in the home, that serves a cover.
func ownFolder(below string, cover link.Mount) string {
	return fmt.Sprintf("%s/%.8x", below, sha256.Sum256([]byte(path.Join(cover.Folder, string(cover.Path)))))
}

// openOwn opens an ownFolder, making it if need be.
func openOwn(below string, cover link.Mount) (spot, error) {
	at, err := openTop(link.HomeDir)
	if err != nil {
		return at, err
	}
	uid, gid := int(at.Uid), int(at.Gid)
	for name := range strings.SplitSeq(ownFolder(below, cover), "/") {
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

// spot is a file or folder, held by a descriptor that cannot read it.
type spot struct {
	fd int
	unix.Stat_t
}

// openTop opens a path that the engine has mounted. An image may have links on the way there.
func openTop(name string) (spot, error) {
	return openSpot(unix.AT_FDCWD, name, unix.RESOLVE_NO_MAGICLINKS)
}

func (s spot) open(name string) (spot, error) {
	return openSpot(s.fd, name, unix.RESOLVE_BENEATH|unix.RESOLVE_NO_SYMLINKS)
}

func openSpot(from int, name string, resolve uint64) (s spot, err error) {
	if s.fd, err = unix.Openat2(from, name, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: resolve}); err != nil {
		return s, &os.PathError{Op: "open", Path: name, Err: err}
	}
	if err = unix.Fstat(s.fd, &s.Stat_t); err != nil {
		s.close()
	}
	return s, err
}

func (s spot) close() { _ = unix.Close(s.fd) }
