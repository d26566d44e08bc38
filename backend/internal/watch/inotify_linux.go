package watch

import (
	"bytes"
	"encoding/binary"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// Half of the user's watches and instances are left to editors and dev servers.
var (
	spareWatches   = halfOf("max_user_watches", 8192)
	spareInstances = halfOf("max_user_instances", 128)
)

func halfOf(limit string, usual int64) func() *atomic.Int64 {
	return sync.OnceValue(func() *atomic.Int64 {
		text, _ := os.ReadFile("/proc/sys/fs/inotify/" + limit)
		most, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
		if err != nil {
			most = usual
		}
		spare := new(atomic.Int64)
		spare.Store(most / 2)
		return spare
	})
}

// inotify is one instance. It is used directly because fsnotify watches by path, through symlinks, and cannot be drained.
type inotify struct {
	fd      int
	file    *os.File // the same descriptor, to wait on
	watches map[int]bool
	buffer  [32 << 10]byte
}

func openInotify() *inotify {
	if spareInstances().Add(-1) >= 0 {
		if fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC); err == nil {
			return &inotify{fd: fd, file: os.NewFile(uintptr(fd), "inotify"), watches: map[int]bool{}}
		}
	}
	spareInstances().Add(1)
	return nil
}

// add watches a folder that is open, so that no symlink can lead the watch elsewhere. It returns 0 if it cannot.
func (n *inotify) add(folder int, events uint32) int {
	watch, err := unix.InotifyAddWatch(n.fd, "/proc/self/fd/"+strconv.Itoa(folder), events|unix.IN_ONLYDIR|unix.IN_MASK_ADD)
	if err != nil {
		return 0
	}
	if !n.watches[watch] {
		n.watches[watch] = true
		if spareWatches().Add(-1) < 0 {
			n.remove(watch)
			return 0
		}
	}
	return watch
}

func (n *inotify) remove(watch int) {
	if n.watches[watch] {
		delete(n.watches, watch)
		spareWatches().Add(1)
		_, _ = unix.InotifyRmWatch(n.fd, uint32(watch)) // gone already if its folder is
	}
}

// read hands over the events that are queued now. It leaves later ones, so a busy writer cannot hold it up.
func (n *inotify) read(handle func(watch int, mask uint32, name string)) {
	for queued := n.queued(); queued > 0; {
		size, err := unix.Read(n.fd, n.buffer[:])
		if err != nil {
			handle(-1, unix.IN_Q_OVERFLOW, "")
			return
		}
		for event := n.buffer[:size]; len(event) > 0; {
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(event[12:]))
			name := bytes.TrimRight(event[unix.SizeofInotifyEvent:end], "\x00")
			handle(int(int32(binary.NativeEndian.Uint32(event))), binary.NativeEndian.Uint32(event[4:]), string(name))
			event = event[end:]
		}
		queued -= size
	}
}

func (n *inotify) queued() int {
	size, _ := unix.IoctlGetUint32(n.fd, unix.TIOCINQ) // FIONREAD, which cannot fail on an open instance
	return int(size)
}

// wait returns true once there are events, and false once the instance is closed.
func (n *inotify) wait() bool {
	raw, err := n.file.SyscallConn()
	return err == nil && raw.Read(func(uintptr) bool { return n.queued() > 0 }) == nil
}

func (n *inotify) close() {
	spareWatches().Add(int64(len(n.watches)))
	spareInstances().Add(1)
	go n.file.Close() // which takes the kernel milliseconds
}

// ignoresCase is true of a folder that is set so. Its events name a file as its writer spelled it, which may be no name in its listing.
func ignoresCase(folder int) bool {
	const casefold = 0x40000000 // FS_CASEFOLD_FL
	flags, err := unix.IoctlGetUint32(folder, unix.FS_IOC_GETFLAGS)
	return err == nil && flags&casefold != 0
}

// isLocal is false for a network or FUSE disk, of whose other writers the kernel hears nothing.
func isLocal(folder int) bool {
	const zfs, bcachefs = 0x2fc12fc1, 0xca451a4e
	var system unix.Statfs_t
	if unix.Fstatfs(folder, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.ECRYPTFS_SUPER_MAGIC, zfs, bcachefs:
		return true
	}
	return false
}
