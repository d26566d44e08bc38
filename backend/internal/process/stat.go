package process

import (
	"bytes"
	"os"
	"strconv"
)

// TicksPerSecond is the unit of times in /proc, fixed by the kernel's ABI.
const TicksPerSecond = 100

// Stat is what Linux says of a process in /proc/PID/stat. It is zero for one that is gone.
type Stat struct {
	Name string
	// State is 'T' for a process that is stopped, and 'Z' for one that has ended and is not yet reaped.
	State           byte
	Parent, Session int
	// Faults are minor page faults, and Ticks are processor time. The children are those that it has waited for.
	Faults, ChildFaults int64
	Ticks, ChildTicks   int64
	// Started is in ticks since boot. It tells the process from a later one with its id.
	Started int64
}

// Alive reports whether the process has not ended.
func (s Stat) Alive() bool { return s.State != 0 && s.State != 'Z' }

// Dir is the folder of a process in /proc.
func Dir(pid int) string { return "/proc/" + strconv.Itoa(pid) }

// ReadStat reads the stat file in the folder of a process, which may be in a container's /proc.
func ReadStat(dir string) Stat {
	content, _ := os.ReadFile(dir + "/stat") // the process may be gone
	return ParseStat(content)
}

// ParseStat parses a stat file.
func ParseStat(content []byte) Stat {
	// The name may hold anything, brackets and spaces too.
	start, end := bytes.IndexByte(content, '('), bytes.LastIndexByte(content, ')')
	fields := bytes.Fields(content[end+1:])
	if start < 0 || end < start || len(fields) == 0 {
		return Stat{}
	}
	// Fields are numbered as in proc_pid_stat(5), where the state is the third.
	field := func(number int) (value int64) {
		if number-3 < len(fields) {
			value, _ = strconv.ParseInt(string(fields[number-3]), 10, 64)
		}
		return value
	}
	return Stat{
		Name: string(content[start+1 : end]), State: fields[0][0], Parent: int(field(4)), Session: int(field(6)),
		Faults: field(10), ChildFaults: field(11), Ticks: field(14) + field(15), ChildTicks: field(16) + field(17),
		Started: field(22),
	}
}

// IDs lists the processes in a mount of /proc.
func IDs(proc string) (pids []int) {
	folder, err := os.Open(proc)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1) // a partial list is better than none
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
