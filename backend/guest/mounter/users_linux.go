package mounter

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/process"
	"paddock/backend/internal/subpath"
	"paddock/backend/link"
)

// clearUsers returns once no program of the sandbox's uses the folders. Without end, it names those that do.
func clearUsers(first int, shares []share, end bool) error {
	root := "/proc/thread-self/fd/" + strconv.Itoa(first) + "/root"
	mounts, err := os.Readlink(root + "/proc/1/ns/mnt")
	if err != nil {
		return err
	}
	search := userSearch{root, mounts, shares}
	for began := time.Now(); time.Since(began) < releasePatience; time.Sleep(5 * time.Millisecond) {
		var names []string
		for _, pid := range process.IDs(root + "/proc") {
			// The guest cannot be ended. If it holds a folder, its mount is not freed.
			if dir := root + "/proc/" + strconv.Itoa(pid); pid != 1 && search.uses(dir) {
				if names = append(names, process.ReadStat(dir).Name); end {
					kill(dir)
				}
			}
		}
		if len(names) == 0 {
			return nil
		}
		if slices.Sort(names); !end {
			return sharesError{errInUse, link.SharesFailure{Users: slices.Compact(names)}}
		}
	}
	return errors.New("the programs that use the folder do not end")
}

// kill goes by a descriptor, as the process has another id out here.
func kill(dir string) {
	if fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
		_ = unix.PidfdSendSignal(fd, unix.SIGKILL, nil, 0) // the next search finds one that lives on
		_ = unix.Close(fd)
	}
}

// userSearch looks through a sandbox's /proc, which is a mount that nothing inside can replace.
type userSearch struct {
	root, mounts string
	shares       []share
}

func (u userSearch) uses(dir string) bool {
	threads, _ := filepath.Glob(dir + "/task/*")
	for _, thread := range threads {
		// A mount namespace of its own has copies of the folder's mount, which outlast that.
		mounts, err := os.Readlink(thread + "/ns/mnt")
		if err == nil && mounts != u.mounts || u.leadsIn(thread+"/cwd") || u.leadsIn(thread+"/root") {
			return true
		}
	}
	files, _ := filepath.Glob(dir + "/fd/*")
	mapped, _ := os.ReadFile(dir + "/maps")
	return slices.ContainsFunc(files, u.leadsIn) ||
		slices.ContainsFunc(u.shares, func(s share) bool { return bytes.Contains(mapped, []byte(" "+s.path+"/")) })
}

// leadsIn reports whether one of a process's links in /proc may lead into a folder.
func (u userSearch) leadsIn(magic string) bool {
	name, _ := os.Readlink(magic)
	if !strings.HasPrefix(name, "/") {
		return strings.HasPrefix(name, "mnt:") && name != u.mounts
	}
	var held, named unix.Stat_t
	if slices.ContainsFunc(u.shares, func(s share) bool { return subpath.Slash.Within(s.path, name) }) {
		return true
	}
	if unix.Stat(magic, &held) != nil || !slices.ContainsFunc(u.shares, func(s share) bool { return s.top.Dev == held.Dev }) {
		return false
	}
	// What is on the same disk and not where its name says was opened in such a copy, unless it has merely been deleted.
	deleted := held.Nlink == 0 || held.Mode&unix.S_IFMT != unix.S_IFDIR && strings.HasSuffix(name, " (deleted)")
	return !deleted && (unix.Lstat(u.root+name, &named) != nil || named.Dev != held.Dev || named.Ino != held.Ino)
}
