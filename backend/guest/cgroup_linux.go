package guest

import (
	"io/fs"
	"os"
	"strconv"
	"strings"

	"paddock/backend/link"
)

const cgroupDir = "/sys/fs/cgroup"

// readCaps reads the limits back from the kernel, on cgroup v2 or v1. An engine
// may accept a cap and do nothing, so only this says whether one binds.
func readCaps(cgroup fs.FS) link.Caps {
	quota, period := field(cgroup, "cpu.max", 0), field(cgroup, "cpu.max", 1)
	if period == 0 {
		quota, period = field(cgroup, "cpu/cpu.cfs_quota_us", 0), field(cgroup, "cpu/cpu.cfs_period_us", 0)
	}
	caps := link.Caps{
		Memory: max(field(cgroup, "memory.max", 0), field(cgroup, "memory/memory.limit_in_bytes", 0)),
		Pids:   max(field(cgroup, "pids.max", 0), field(cgroup, "pids/pids.max", 0)),
	}
	if caps.Memory > 1<<60 { // how v1 spells "none"
		caps.Memory = 0
	}
	if quota > 0 && period > 0 {
		caps.CPUs = float64(quota) / float64(period)
	}
	return caps
}

// readUsage asks the container's cgroup. With no memory cap the cgroup may be
// one that other programs share, so then it adds up the processes.
func readUsage(cgroup, proc fs.FS) link.Usage {
	if readCaps(cgroup).Memory == 0 {
		return sumProcesses(proc)
	}
	if current := field(cgroup, "memory.current", 0); current > 0 {
		return link.Usage{
			CPUNanos: 1000 * keyed(cgroup, "cpu.stat", "usage_usec"),
			Memory:   current - keyed(cgroup, "memory.stat", "inactive_file") - keyed(cgroup, "memory.stat", "active_file"),
		}
	}
	return link.Usage{
		CPUNanos: field(cgroup, "cpuacct/cpuacct.usage", 0),
		Memory:   keyed(cgroup, "memory/memory.stat", "total_rss") + keyed(cgroup, "memory/memory.stat", "total_shmem"),
	}
}

func sumProcesses(proc fs.FS) link.Usage {
	const nanosPerTick = 10_000_000
	var usage link.Usage
	stats, _ := fs.Glob(proc, "[0-9]*/stat")
	for _, path := range stats {
		stat, _ := fs.ReadFile(proc, path)
		// The name, in brackets, may hold spaces. After it, 11 to 14 are the
		// times of the process and of the children that it has waited for.
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		for i := 11; i <= 14 && i < len(fields); i++ {
			ticks, _ := strconv.ParseInt(fields[i], 10, 64)
			usage.CPUNanos += ticks * nanosPerTick
		}
		usage.Memory += (field(proc, path+"m", 1) - field(proc, path+"m", 2)) * int64(os.Getpagesize())
	}
	return usage
}

// field is the number at that index in a file, or 0.
func field(files fs.FS, path string, index int) int64 {
	content, _ := fs.ReadFile(files, path)
	if fields := strings.Fields(string(content)); index < len(fields) {
		number, _ := strconv.ParseInt(fields[index], 10, 64)
		return number
	}
	return 0
}

// keyed is the number after key in a file of "key number" lines, or 0.
func keyed(files fs.FS, path, key string) int64 {
	content, _ := fs.ReadFile(files, path)
	for line := range strings.Lines(string(content)) {
		if value, found := strings.CutPrefix(line, key+" "); found {
			number, _ := strconv.ParseInt(strings.TrimSpace(value), 10, 64)
			return number
		}
	}
	return 0
}
