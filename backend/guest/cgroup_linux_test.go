package guest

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
	proc := filesOf(map[string]string{"7/stat": "7 (a) b 1) S 1 1 1 0 -1 0 0 0 0 0 1 2 3 4 20 0", "7/statm": "100 30 10", "9/stat": "", "self/statm": "9 9 0"})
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
		"v2, no caps": {map[string]string{"cpu.max": "max 100000", "memory.max": "max", "pids.max": "max", "memory.current": "1000"}, link.Caps{}, summed},
		"v1, no caps": {map[string]string{
			"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000", "memory/memory.limit_in_bytes": "9223372036854771712",
		}, link.Caps{}, summed},
		"no cgroup": {nil, link.Caps{}, summed},
	} {
		if caps, usage := readCaps(filesOf(c.files)), readUsage(filesOf(c.files), proc); caps != c.caps || usage != c.usage {
			t.Errorf("%s: got %+v, %+v", name, caps, usage)
		}
	}
}
