package podman

import (
	"testing"

	"github.com/containers/podman/v5/libpod/define"

	"paddock/backend/api"
	"paddock/backend/link"
)

func TestOnlyDelegatedCapsAreAskedFor(t *testing.T) {
	host := &define.HostInfo{CgroupsVersion: "v2", CgroupControllers: []string{"memory", "pids"}, Security: define.SecurityInfo{Rootless: true}}
	limits := resources(link.Caps{CPUs: 1.5, Memory: 1 << 30, Pids: 100}, host)
	if limits.CPU != nil || *limits.Memory.Limit != 1<<30 || *limits.Memory.Swap != 1<<30 || limits.Pids.Limit != 100 {
		t.Errorf("without the cpu controller: %+v", limits)
	}
	host.CgroupControllers = []string{"cpu"}
	if cpu := resources(link.Caps{CPUs: 1.5}, host).CPU; *cpu.Quota != 150_000 || *cpu.Period != 100_000 {
		t.Errorf("1.5 cores became %d of %d", *cpu.Quota, *cpu.Period)
	}
}

func TestPullFailuresAreToldApart(t *testing.T) {
	for text, want := range map[string]api.Code{
		"pinging container registry r.example: Get \"https://r.example/v2/\": dial tcp: lookup r.example: no such host": api.CodeNoRegistry,
		"reading manifest 1 in r.example/x: manifest unknown: manifest unknown":                                         api.CodeNoImage,
		"reading manifest 1 in r.example/x: requested access to the resource is denied":                                 api.CodeNoImage,
		"invalid reference format: repository name must be lowercase":                                                   api.CodeInvalid,
	} {
		if err := pullFailure("r.example/x:1", text, false); !api.HasCode(err, want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
