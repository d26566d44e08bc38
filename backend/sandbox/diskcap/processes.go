package diskcap

import (
	"os"
	"strconv"
	"strings"

	"paddock/backend/internal/process"
	"paddock/backend/internal/subpath"
)

// container is a running container of this computer, known by its first process.
type container struct {
	Pid int
	// Born tells it from a later process with that id.
	Born int64
}

// containerOf is zero if this user cannot look into that process.
func containerOf(pid int) container {
	found := container{Pid: pid}
	if _, err := os.Stat(found.root() + "/proc/1"); pid == 0 || err != nil {
		return container{}
	}
	found.Born = process.ReadStat(found.path()).Started
	return found
}

func (c container) path() string { return process.Dir(c.Pid) }

// root shows its files as they are inside. Its /proc is a mount, which nothing inside can replace.
func (c container) root() string { return c.path() + "/root" }

func (c container) visible() bool {
	return c.Pid != 0 && process.ReadStat(c.path()).Started == c.Born
}

func processesIn(proc string) (paths []string) {
	for _, pid := range process.IDs(proc) {
		paths = append(paths, proc+"/"+strconv.Itoa(pid))
	}
	return paths
}

// activity shows whether anything has run in a container.
type activity struct {
	// Starts changes when a process starts or ends, and Work when any but the guest runs.
	Starts, Work int64
	// GuestTicks counts the guest's own time, of which it takes a little even at rest.
	GuestTicks int64
}

func (c container) activity() (p activity) {
	for _, dir := range processesIn(c.root() + "/proc") {
		stat := process.ReadStat(dir)
		p.Starts += stat.Started + stat.ChildFaults
		if stat.Name == "guest" {
			p.GuestTicks += stat.Ticks
		} else {
			p.Work += stat.Ticks + stat.Faults
		}
	}
	return p
}

// writes are the kernel's counts for a process and the children that it has waited for.
type writes struct {
	// Bytes went to files on a disk, and Cancelled were deleted before they got there.
	Bytes, Cancelled int64
	// Chars bounds the space that writes of any kind can have taken. Only it covers a file system in memory.
	Chars int64
}

func (w writes) plus(other writes) writes {
	return writes{w.Bytes + other.Bytes, w.Cancelled + other.Cancelled, w.Chars + other.Chars}
}

func (w writes) since(before writes) writes {
	return writes{max(0, w.Bytes-before.Bytes), max(0, w.Cancelled-before.Cancelled), max(0, w.Chars-before.Chars)}
}

func writesOf(dir string) (w writes, ok bool) {
	const page = 4096
	content, err := os.ReadFile(dir + "/io")
	for line := range strings.Lines(string(content)) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch number, _ := strconv.ParseInt(text, 10, 64); name {
		case "write_bytes":
			w.Bytes = number
		case "cancelled_write_bytes":
			w.Cancelled = number
		case "wchar":
			w.Chars += number
		case "syscw":
			w.Chars += number * page
		}
	}
	return w, err == nil
}

func (c container) writes() (most writes) {
	// The counts of a process that ends meanwhile move to a parent that was read already.
	for range 3 {
		sum, whole := writes{}, true
		for _, dir := range processesIn(c.root() + "/proc") {
			one, ok := writesOf(dir)
			sum, whole = sum.plus(one), whole && ok
		}
		if most = most.plus(sum.since(most)); whole {
			break
		}
	}
	return most
}

// othersWrites lists the counts of the user's programs outside the container.
func (c container) othersWrites() map[string]writes {
	inside, _ := os.Readlink(c.path() + "/ns/pid")
	others := map[string]writes{}
	for _, dir := range processesIn("/proc") {
		if namespace, err := os.Readlink(dir + "/ns/pid"); err == nil && namespace != inside {
			others[dir], _ = writesOf(dir)
		}
	}
	return others
}

// openFile is a file on a disk that a process has open.
type openFile struct {
	facts
	inside  string
	writing bool
}

func (c container) openFiles() (files []openFile) {
	for _, dir := range processesIn(c.root() + "/proc") {
		descriptors, _ := os.ReadDir(dir + "/fd")
		for _, descriptor := range descriptors {
			path := dir + "/fd/" + descriptor.Name()
			name, _ := os.Readlink(path)
			// What is in memory counts against the memory cap.
			if !strings.HasPrefix(name, "/") || strings.HasPrefix(name, "/memfd:") ||
				subpath.Slash.Within("/dev", name) || subpath.Slash.Within("/proc", name) {
				continue
			}
			link, linkErr := os.Lstat(path)
			if info, err := os.Stat(path); err == nil && linkErr == nil && info.Mode().IsRegular() {
				files = append(files, openFile{factsOf(name, info), name, link.Mode()&0o200 != 0})
			}
		}
	}
	return files
}
