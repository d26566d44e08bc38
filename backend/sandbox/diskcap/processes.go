package diskcap

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"paddock/backend/internal/subpath"
)

// container is a running container of this computer, known by its first process.
type container struct {
	Pid int
	// Born tells it from a later process with that id.
	Born int64
}

// Fields of /proc/PID/stat, counted from after the name.
const (
	statFaults, statChildFaults = 7, 8
	statUser, statSystem        = 11, 12
	statBorn                    = 19
)

func statOf(process string) (name string, field func(int) int64) {
	content, _ := os.ReadFile(process + "/stat")
	end := bytes.LastIndexByte(content, ')')
	fields := strings.Fields(string(content[end+1:]))
	if end > 0 {
		name = string(content[bytes.IndexByte(content, '(')+1 : end])
	}
	return name, func(index int) (number int64) {
		if index < len(fields) {
			number, _ = strconv.ParseInt(fields[index], 10, 64)
		}
		return number
	}
}

// containerOf is zero if this user cannot look into that process.
func containerOf(pid int) container {
	found := container{Pid: pid}
	if _, err := os.Stat(found.root() + "/proc/1"); pid == 0 || err != nil {
		return container{}
	}
	_, field := statOf(found.path())
	found.Born = field(statBorn)
	return found
}

func (c container) path() string { return "/proc/" + strconv.Itoa(c.Pid) }

// root shows its files as they are inside. Its /proc is a mount, which nothing inside can replace.
func (c container) root() string { return c.path() + "/root" }

func (c container) visible() bool {
	_, field := statOf(c.path())
	return c.Pid != 0 && field(statBorn) == c.Born
}

func processesIn(proc string) (paths []string) {
	folder, err := os.Open(proc)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1) // a partial list is better than none
	for _, name := range names {
		if name[0] >= '0' && name[0] <= '9' {
			paths = append(paths, proc+"/"+name)
		}
	}
	return paths
}

// pulse shows whether anything has run in a container.
type pulse struct {
	// Starts changes when a process starts or ends, and Work when any but the guest runs.
	Starts, Work int64
	// GuestTicks counts the guest's own time, of which it takes a little even at rest.
	GuestTicks int64
}

func (c container) pulse() (p pulse) {
	for _, process := range processesIn(c.root() + "/proc") {
		name, field := statOf(process)
		p.Starts += field(statBorn) + field(statChildFaults)
		if ticks := field(statUser) + field(statSystem); name == "guest" {
			p.GuestTicks += ticks
		} else {
			p.Work += ticks + field(statFaults)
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

func writesOf(process string) (w writes, ok bool) {
	const page = 4096
	content, err := os.ReadFile(process + "/io")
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
		for _, process := range processesIn(c.root() + "/proc") {
			one, ok := writesOf(process)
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
	for _, process := range processesIn("/proc") {
		if namespace, err := os.Readlink(process + "/ns/pid"); err == nil && namespace != inside {
			others[process], _ = writesOf(process)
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
	for _, process := range processesIn(c.root() + "/proc") {
		descriptors, _ := os.ReadDir(process + "/fd")
		for _, descriptor := range descriptors {
			path := process + "/fd/" + descriptor.Name()
			name, _ := os.Readlink(path)
			// What is in memory counts against the memory cap.
			if !strings.HasPrefix(name, "/") || strings.HasPrefix(name, "/memfd:") || subpath.Slash.Within("/dev", name) || subpath.Slash.Within("/proc", name) {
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
