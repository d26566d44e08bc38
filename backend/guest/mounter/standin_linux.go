package mounter

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// What the folder of a stand-in holds. The version is a symlink whose text is the hash of the content that the service gave.
const (
	standInFile    = "file"
	standInLink    = "link"
	standInVersion = "version"
)

var errNoStandIn = errors.New("no stand-in")

// openStandIn brings a mount's stand-in up to date, and opens what is to be mounted.
func openStandIn(mount link.Mount) (handle, error) {
	if mount.StandIn == nil {
		return handle{}, errNoStandIn
	}
	folder, err := openOwn(link.StandInDir, mount)
	if err != nil {
		return folder, err
	}
	defer folder.close()
	if err := writeStandIn(folder, mount.StandIn); err != nil {
		return handle{}, err
	}
	name, kind := standInFile, uint32(unix.S_IFREG)
	if mount.StandIn.AsLink {
		name, kind = standInLink, unix.S_IFLNK
		_ = unix.Symlinkat(path.Join(link.HomeDir, ownFolder(link.StandInDir, mount), standInFile), folder.fd, name) // it may be there
	}
	var source handle
	if source.fd, err = unix.Openat(folder.fd, name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0); err != nil {
		return source, err
	}
	if unix.Fstat(source.fd, &source.Stat_t) != nil || source.Mode&unix.S_IFMT != kind {
		source.close()
		return source, errNoStandIn
	}
	return source, nil
}

// writeStandIn writes in place, so that the mount stays and file watchers hear of it.
func writeStandIn(folder handle, standIn *link.StandIn) error {
	version, written := fmt.Sprintf("%x", sha256.Sum256(standIn.Content)), make([]byte, 2*sha256.Size)
	_, _ = unix.Readlinkat(folder.fd, standInVersion, written) // there may be none
	var present unix.Stat_t
	switch err := unix.Fstatat(folder.fd, standInFile, &present, unix.AT_SYMLINK_NOFOLLOW); {
	case err == nil && present.Mode&unix.S_IFMT != unix.S_IFREG:
		return errNoStandIn
	case err == nil && string(written) == version:
		return nil
	}
	const flags = unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_CLOEXEC
	fd, err := unix.Openat(folder.fd, standInFile, flags, uint32(standIn.Mode.Perm()))
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), standInFile)
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return errNoStandIn
	}
	_, err = file.Write(standIn.Content)
	if err = errors.Join(err, file.Chown(int(folder.Uid), int(folder.Gid))); err != nil {
		return err
	}
	_ = unix.Unlinkat(folder.fd, standInVersion, 0) // there may be none
	return unix.Symlinkat(version, folder.fd, standInVersion)
}
