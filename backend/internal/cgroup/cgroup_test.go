package cgroup

import (
	"os"
	"testing"
	"testing/fstest"

	"paddock/backend/link"
)

func filesOf(contents map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for path, content := range contents {
		files[path] = &fstest.MapFile{Data: []byte(content + "\n")}
	}
	return files
}

func TestCgroupIsReadBack(t *testing.T) {
	proc := filesOf(map[string]string{
		"7/stat": "7 (a) b 1) S 1 1 1 0 -1 0 0 0 0 0 1 2 3 4 20 0", "7/statm": "100 30 10", "9/stat": "", "self/statm": "9 9 0",
	})
	capped, counted := link.Caps{CPUs: 1.5, Memory: 4096, Pids: 256}, link.Usage{CPUNanos: 5000, Memory: 600}
	summed := link.Usage{CPUNanos: 100_000_000, Memory: 20 * int64(os.Getpagesize())}
	for name, c := range map[string]struct {
		files map[string]string
		caps  link.Caps
		usage link.Usage
	}{
		"v2": {map[string]string{
			"cpu.max": "150000 100000", "memory.max": "4096", "pids.max": "256",
			"memory.current": "1000", "memory.stat": "inactive_file 300\nactive_file 100", "cpu.stat": "usage_usec 5",
		}, capped, counted},
		"v1": {map[string]string{
			"cpu/cpu.cfs_quota_us": "150000", "cpu/cpu.cfs_period_us": "100000", "memory/memory.limit_in_bytes": "4096", "pids/pids.max": "256",
			"memory/memory.stat": "total_rss_huge 9\ntotal_rss 500\ntotal_shmem 100", "cpuacct/cpuacct.usage": "5000",
		}, capped, counted},
		"v2, no caps": {map[string]string{
			"cpu.max": "max 100000", "memory.max": "max", "pids.max": "max", "memory.current": "1000",
		}, link.Caps{}, summed},
		"v1, no caps": {map[string]string{
			"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000", "memory/memory.limit_in_bytes": "9223372036854771712",
		}, link.Caps{}, summed},
		"no cgroup": {nil, link.Caps{}, summed},
	} {
		if caps, usage := Caps(filesOf(c.files), proc), Usage(filesOf(c.files), proc); caps != c.caps || usage != c.usage {
			t.Errorf("%s: got %+v, %+v", name, caps, usage)
		}
	}
}

func TestSwapMustBeCappedToo(t *testing.T) {
	const v1, v1Both = "memory/memory.limit_in_bytes", "memory/memory.memsw.limit_in_bytes"
	for name, c := range map[string]struct {
		files    map[string]string
		swap     string
		uncapped bool
	}{
		"v2":                         {map[string]string{"memory.max": "4096", "memory.swap.max": "0"}, "8", false},
		"v2, some swap":              {map[string]string{"memory.max": "4096", "memory.swap.max": "4096"}, "8", true},
		"v2, all swap":               {map[string]string{"memory.max": "4096", "memory.swap.max": "max"}, "8", true},
		"v1":                         {map[string]string{v1: "4096", v1Both: "4096"}, "8", false},
		"v1, twice the memory":       {map[string]string{v1: "4096", v1Both: "8192"}, "8", true},
		"v1, no accounting":          {map[string]string{v1: "4096"}, "8", true},
		"v1, no accounting, no swap": {map[string]string{v1: "4096"}, "0", false},
	} {
		proc := filesOf(map[string]string{"meminfo": "SwapCached: 0 kB\nSwapTotal:       " + c.swap + " kB"})
		if got := Caps(filesOf(c.files), proc); got.SwapUncapped != c.uncapped {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestMemoryKillsAreCounted(t *testing.T) {
	for path, content := range map[string]string{
		"memory.events": "oom 5\noom_kill 3\noom_group_kill 0", "memory/memory.oom_control": "oom_kill_disable 0\nunder_oom 0\noom_kill 3",
	} {
		if got := MemoryKills(filesOf(map[string]string{path: content})); got != 3 {
			t.Errorf("%s: got %d", path, got)
		}
	}
}
