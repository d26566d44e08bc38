package mounter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// Run is the main process of a mounter: it makes mounts in the container that
// process pid belongs to, and makes them again when one is lost. When requests end it works on alone.
func Run(pid string, requests io.Reader, replies io.Writer) error {
	if _, err := strconv.ParseUint(pid, 10, 31); err != nil {
		return err
	}
	// Not os.Open, whose poller would take the news of a change.
	table, err := unix.Open("/proc/"+pid+"/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	process, err := unix.Open("/proc/"+pid, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	if err := enter(pid); err != nil {
		return err
	}
	lists, changed := make(chan []link.Mount), make(chan struct{}, 1)
	go readMounts(requests, lists)
	go watchMounts(table, changed)
	var mounts []link.Mount
	var service string
	for {
		select {
		case list, open := <-lists:
			if !open {
				workAlone(process, mounts, changed, func() bool {
					return unix.Fstatat(process, "stat", &unix.Stat_t{}, 0) != nil || currentService() != service
				})
				return nil
			}
			service = currentService()
			if err := json.NewEncoder(replies).Encode(applyAll(process, list)); err != nil {
				return err
			}
			mounts = slices.DeleteFunc(list, func(mount link.Mount) bool {
				return mount.Unmount || mount.Nesting || mount.Redirect || mount.SameAs != nil || mount.Shares != nil
			})
		case <-changed:
			if len(applyAll(process, mounts)) > 0 {
				return errors.New("a mount cannot be restored") // the service asks anew, and learns why
			}
		}
	}
}

func currentService() string {
	mark, _ := os.ReadFile(path.Join(link.BootDir, link.MounterFile)) // there may be none yet
	return string(mark)
}

// workAlone keeps the mounts in place while there is no service. A file that is deleted and
// written anew changes no mount, so it also looks often, within a twentieth of a core.
func workAlone(process int, mounts []link.Mount, changed <-chan struct{}, done func() bool) {
	const shortestRest = 100 * time.Millisecond
	for len(mounts) > 0 && !done() {
		began := time.Now()
		applyAll(process, mounts)
		select {
		case <-changed:
		case <-time.After(max(shortestRest, 19*time.Since(began))):
		}
	}
}

// enter moves this goroutine, for good, to the mounts of a process.
func enter(pid string) error {
	own, err := os.Stat(link.BootDir)
	if err != nil {
		return err
	}
	namespace, err := os.Open("/proc/" + pid + "/ns/mnt")
	if err != nil {
		return err
	}
	defer namespace.Close()
	runtime.LockOSThread()
	if err := unix.Unshare(unix.CLONE_FS); err != nil {
		return os.NewSyscallError("unshare", err)
	}
	if err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNS); err != nil {
		return os.NewSyscallError("setns", err)
	}
	// The pid may have passed to another process. Only the sandbox has the same boot folder.
	if theirs, err := os.Stat(link.BootDir); err != nil || !os.SameFile(own, theirs) {
		return fmt.Errorf("process %s is not the sandbox", pid)
	}
	return nil
}

func readMounts(requests io.Reader, lists chan<- []link.Mount) {
	defer close(lists)
	for decoder := json.NewDecoder(requests); ; {
		var mounts []link.Mount
		if decoder.Decode(&mounts) != nil {
			return
		}
		lists <- mounts
	}
}

func watchMounts(table int, changed chan<- struct{}) {
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(table), Events: unix.POLLPRI}}, -1); err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}
