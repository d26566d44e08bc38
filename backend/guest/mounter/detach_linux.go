package mounter

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// The programs that were killed have this long to let go of a folder.
const releasePatience = 3 * time.Second

var errInUse = errors.New("programs use the folder")

// detach takes folders out of a sandbox, and succeeds only once the kernel has freed their mounts.
//
// An unmount will not do: a plain one needs the masks taken off first, and a lazy one takes them off, while it leaves the folder
// to whatever has it open. Removing the mount point from outside detaches the folder, and uncovers nothing in it.
func detach(process int, paths []string, end bool) error {
	shares, err := findShares(process, paths)
	if shares = slices.DeleteFunc(shares, func(s share) bool { return !s.inPlace() }); err != nil || len(shares) == 0 {
		return err
	}
	if !end { // before any lid, which programs would notice
		if err := outside(func() error { return clearUsers(process, shares, false) }); err != nil {
			return err
		}
	}
	var lids []*lid
	defer func() {
		for _, l := range lids {
			l.close()
		}
	}()
	for _, s := range shares {
		l := &lid{above: handle{fd: -1}, folder: handle{fd: -1}, name: path.Base(s.path)}
		if lids = append(lids, l); err == nil {
			err = l.put(s)
		}
	}
	if err != nil {
		return err
	}
	return outside(func() error {
		if err := clearUsers(process, shares, end); err != nil {
			return err
		}
		for i, l := range lids {
			if err := unix.Unlinkat(l.above.fd, l.name, unix.AT_REMOVEDIR); err != nil {
				return sharesError{os.NewSyscallError("rmdir", err), link.SharesFailure{Changed: i > 0}}
			}
			if l.on = false; !awaitFreed(shares[i].id, l.release) {
				return sharesError{fmt.Errorf("something still holds %s", shares[i].path), link.SharesFailure{Changed: true}}
			}
		}
		return nil
	})
}

// lid is an empty folder on top of a shared one, which keeps further programs from entering that.
type lid struct {
	above, folder handle
	name          string
	on            bool
}

func (l *lid) put(s share) (err error) {
	if l.above, err = openHandle(unix.AT_FDCWD, path.Dir(s.path), unix.RESOLVE_NO_SYMLINKS); err != nil {
		return err
	}
	if l.folder, err = l.above.open(l.name); err != nil {
		return err
	}
	if id, err := mountID(l.folder.fd); err != nil || id != s.id {
		return errors.Join(fmt.Errorf("%s is another mount inside", s.path), err)
	}
	return withHandle(path.Join(link.BootDir, link.MaskFolder), func(empty handle) error {
		err := mountOver(l.folder, empty, false)
		l.on = err == nil
		return err
	})
}

func (l *lid) release() {
	l.folder.close()
	l.folder.fd = -1
}

// close takes the lid off a folder that stays.
func (l *lid) close() {
	if l.on && unix.Fchdir(l.above.fd) == nil {
		_ = unix.Unmount(l.name, unix.MNT_DETACH|unix.UMOUNT_NOFOLLOW) // else the folder looks empty until a restart
	}
	l.release()
	l.above.close()
}
