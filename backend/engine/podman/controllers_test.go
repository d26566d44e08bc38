package podman

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/containers/podman/v5/libpod/define"
)

func TestAnAppsScopeTakesNoControllerAway(t *testing.T) {
	cgroups := fstest.MapFS{"user.slice/user-1000.slice/user@1000.service/cgroup.controllers": {Data: []byte("cpu memory pids\n")}}
	for _, c := range []struct {
		manager  string
		rootless bool
		uid      int
		want     string
	}{
		{"systemd", true, 1000, "cpu memory pids"},
		{"cgroupfs", true, 1000, "memory pids"},
		{"systemd", false, 1000, "memory pids"},
		{"systemd", true, 1001, "memory pids"},
	} {
		host := &define.HostInfo{
			CgroupManager: c.manager, CgroupControllers: []string{"memory", "pids"}, Security: define.SecurityInfo{Rootless: c.rootless},
		}
		if err := json.Unmarshal(fmt.Appendf(nil, `{"uidmap": [{"host_id": %d, "size": 1}]}`, c.uid), &host.IDMappings); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(controllers(host, cgroups), " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
