package mounter

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/process"
	"paddock/backend/link"
)

func mountID(fd int) (int, error) {
	var facts unix.Statx_t
	if err := unix.Statx(fd, "", unix.AT_EMPTY_PATH, unix.STATX_MNT_ID, &facts); err != nil {
		return 0, os.NewSyscallError("statx", err)
	}
	if facts.Mask&unix.STATX_MNT_ID == 0 {
		return 0, errors.New("it takes Linux 5.8 or later")
	}
	return int(facts.Mnt_id), nil
}

// awaitFreed calls release, and reports whether the kernel then frees a detached mount, as it does once nothing refers to that.
// No call tells. But no two mounts have one id, and a new one gets the lowest that is free: so it makes mounts until one has this id.
func awaitFreed(id int, release func()) bool {
	var made []int
	defer func() {
		go func() { // each takes the kernel a while
			for _, fd := range made {
				_ = unix.Close(fd)
			}
		}()
	}()
	// next uses up the lower ids, and reports whether it has come upon this one.
	next := func() bool {
		for {
			fd, err := unix.OpenTree(unix.AT_FDCWD, link.BootDir, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
			if err != nil {
				return false
			}
			made = append(made, fd)
			if got, err := mountID(fd); err != nil || got >= id {
				return got == id
			}
		}
	}
	next()
	release()
	for began, rest := time.Now(), time.Millisecond; time.Since(began) < releasePatience; rest = min(2*rest, 200*time.Millisecond) {
		if next() || rest > 20*time.Millisecond && isListed(id) {
			return true
		}
		time.Sleep(rest)
	}
	return false
}

// isListed reports whether another program's mount has got the id. One that is detached is in no table.
func isListed(id int) bool {
	return slices.ContainsFunc(process.IDs("/proc"), func(pid int) bool {
		table, _ := os.ReadFile(process.Dir(pid) + "/mountinfo")
		return bytes.Contains(append([]byte{'\n'}, table...), fmt.Appendf(nil, "\n%d ", id))
	})
}
