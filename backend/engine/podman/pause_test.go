package podman

import (
	"testing"

	"github.com/containers/podman/v5/libpod/define"
)

func TestWhichPodmanCanFreeze(t *testing.T) {
	for name, c := range map[string]struct {
		rootless         bool
		version, manager string
		want             bool
	}{
		"a desktop's, or a Mac's machine": {true, "v2", "systemd", true},
		"a machine in WSL":                {true, "v2", "cgroupfs", false},
		"a rootful machine in WSL":        {false, "v2", "cgroupfs", true},
		"rootless on cgroup v1":           {true, "v1", "systemd", false},
	} {
		host := &define.HostInfo{CgroupsVersion: c.version, CgroupManager: c.manager, Security: define.SecurityInfo{Rootless: c.rootless}}
		if hasFreezer(host) != c.want {
			t.Errorf("%s: it is not %v", name, c.want)
		}
	}
}
