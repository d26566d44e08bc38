package podman

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/containers/podman/v5/libpod/define"
)

// controllers are those that a container can have. Rootless Podman lists those of its own cgroup, which in an app's scope are
// only memory and pids. But systemd makes each container's cgroup, and turns on any controller that the user's manager has.
func controllers(host *define.HostInfo, cgroups fs.FS) []string {
	ids := host.IDMappings.UIDMap
	if !host.Security.Rootless || host.CgroupManager != "systemd" || len(ids) == 0 {
		return host.CgroupControllers
	}
	delegated, err := fs.ReadFile(cgroups, fmt.Sprintf("user.slice/user-%d.slice/user@%[1]d.service/cgroup.controllers", ids[0].HostID))
	if err != nil {
		return host.CgroupControllers
	}
	return strings.Fields(string(delegated))
}
