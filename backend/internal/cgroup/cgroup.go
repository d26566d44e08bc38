// Package cgroup reads a container's caps and usage from the kernel's files, on cgroup v2 or v1.
package cgroup

import (
	"io/fs"
	"os"
	"strconv"
	"strings"

	"paddock/backend/internal/process"
	"paddock/backend/link"
)

// Dir is where a container finds its own cgroup.
const Dir = "/sys/fs/cgroup"

// CapsInside reads, from the computer, what the container of that process is shown, if this user may look.
func CapsInside(pid int) (caps link.Caps, visible bool) {
	inside := process.Dir(pid) + "/root" + Dir
	if _, err := os.Stat(inside); err != nil {
		return caps, false
	}
	return Caps(os.DirFS(inside), os.DirFS("/proc")), true
}

// Caps reads the limits back. An engine may accept a cap and do nothing, so only this says whether one binds.
func Caps(cgroup, proc fs.FS) link.Caps {
	quota, period := field(cgroup, "cpu.max", 0), field(cgroup, "cpu.max", 1)
	if period == 0 {
		quota, period = field(cgroup, "cpu/cpu.cfs_quota_us", 0), field(cgroup, "cpu/cpu.cfs_period_us", 0)
	}
	caps := link.Caps{
		Memory: Memory(cgroup),
		Pids:   max(field(cgroup, "pids.max", 0), field(cgroup, "pids/pids.max", 0)),
	}
	caps.SwapUncapped = caps.Memory > 0 && !swapCapped(cgroup, caps.Memory) && Keyed(proc, "meminfo", "SwapTotal:") > 0
	if quota > 0 && period > 0 {
		caps.CPUs = float64(quota) / float64(period)
	}
	return caps
}

// Memory is the memory cap, or 0.
func Memory(cgroup fs.FS) int64 {
	limit := max(field(cgroup, "memory.max", 0), field(cgroup, "memory/memory.limit_in_bytes", 0))
	if limit > 1<<60 { // how v1 spells "none"
		return 0
	}
	return limit
}

// swapCapped is true if swap adds nothing to the memory cap. v2 caps it apart, and v1 with the memory.
func swapCapped(cgroup fs.FS, memory int64) bool {
	apart, _ := fs.ReadFile(cgroup, "memory.swap.max")
	return strings.TrimSpace(string(apart)) == "0" || field(cgroup, "memory/memory.memsw.limit_in_bytes", 0) == memory
}

// MemoryKills counts the processes that the kernel has killed for lack of memory.
func MemoryKills(cgroup fs.FS) int64 {
	return max(Keyed(cgroup, "memory.events", "oom_kill"), Keyed(cgroup, "memory/memory.oom_control", "oom_kill"))
}

// Usage asks the container's cgroup. With no memory cap the cgroup may be
// one that other programs share, so then it adds up the processes.
func Usage(cgroup, proc fs.FS) link.Usage {
	if Memory(cgroup) == 0 {
		return sumProcesses(proc)
	}
	if current := field(cgroup, "memory.current", 0); current > 0 {
		return link.Usage{
			CPUNanos: 1000 * Keyed(cgroup, "cpu.stat", "usage_usec"),
			Pids:     field(cgroup, "pids.current", 0),
			Memory:   current - Keyed(cgroup, "memory.stat", "inactive_file") - Keyed(cgroup, "memory.stat", "active_file"),
		}
	}
	return link.Usage{
		CPUNanos: field(cgroup, "cpuacct/cpuacct.usage", 0),
		Pids:     field(cgroup, "pids/pids.current", 0),
		Memory:   Keyed(cgroup, "memory/memory.stat", "total_rss") + Keyed(cgroup, "memory/memory.stat", "total_shmem"),
	}
}

func sumProcesses(proc fs.FS) link.Usage {
	var usage link.Usage
	stats, _ := fs.Glob(proc, "[0-9]*/stat")
	for _, path := range stats {
		content, _ := fs.ReadFile(proc, path)
		stat := process.ParseStat(content)
		usage.CPUNanos += (stat.Ticks + stat.ChildTicks) * (1e9 / process.TicksPerSecond)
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

// Keyed is the number after key in a file of "key number" lines, or 0.
func Keyed(files fs.FS, path, key string) int64 {
	content, _ := fs.ReadFile(files, path)
	for line := range strings.Lines(string(content)) {
		if value, found := strings.CutPrefix(line, key+" "); found {
			number, _ := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(value), " kB"), 10, 64)
			return number
		}
	}
	return 0
}
