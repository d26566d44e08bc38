package podman

import (
	"testing"

	"github.com/containers/podman/v5/libpod/define"

	"paddock/backend/link"
)

func TestOnlyDelegatedCapsAreAskedFor(t *testing.T) {
	host := &define.HostInfo{
		CgroupsVersion: "v2", CgroupControllers: []string{"memory", "pids"}, Security: define.SecurityInfo{Rootless: true},
	}
	limits := resources(link.Caps{CPUs: 1.5, Memory: 1 << 30, Pids: 100}, host)
	if limits.CPU != nil || *limits.Memory.Limit != 1<<30 || *limits.Memory.Swap != 1<<30 || limits.Pids.Limit != 100 {
		t.Errorf("without the cpu controller: %+v", limits)
	}
	host.CgroupControllers = []string{"cpu"}
	if cpu := resources(link.Caps{CPUs: 1.5}, host).CPU; *cpu.Quota != 150_000 || *cpu.Period != 100_000 {
		t.Errorf("1.5 cores became %d of %d", *cpu.Quota, *cpu.Period)
	}
}
