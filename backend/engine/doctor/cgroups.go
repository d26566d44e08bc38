package doctor

import (
	"path"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine/command"
)

const delegateFile = "/etc/systemd/system/user@.service.d/paddock-delegate.conf"

// delegation says why a rootless engine on cgroup v2 holds no caps.
func (c Computer) delegation(s outcome, caps *finding) {
	if caps.Status == api.OK || s.failure != nil || s.setup == nil || !s.info.Rootless || s.setup.Cgroups != "v2" || !s.own {
		return
	}
	missing := slices.DeleteFunc([]string{"cpu", "memory", "pids"}, func(name string) bool {
		return slices.Contains(s.setup.Controllers, name)
	})
	const again = "Then end all your sessions and log in again, or restart the computer."
	switch {
	case !c.Runner.Has("systemctl"):
		caps.Fix = "Without systemd nothing hands a cgroup to your account. Run Podman as root, or use Docker."
	case s.setup.CgroupManager != "systemd":
		caps.Fix = "Podman finds no systemd session of yours, as after `su` or `sudo`. " +
			"Keep one running, and start Paddock from a login of your own. " +
			"On Debian and Ubuntu that takes the package dbus-user-session, and containers.conf must not set `cgroup_manager`."
		if _, err := c.ReadFile("/var/lib/systemd/linger/" + c.User); err != nil {
			linger := step{
				title: "Keep a session for your account", root: true, commands: []command.Command{command.New("loginctl", "enable-linger", c.User)},
			}
			caps.remedy = &remedy{
				id: "keep-session", title: "Keep a session",
				caution: "Your account's services then run without a login. " + again, steps: []step{linger},
			}
		}
	case len(missing) == 0:
	case c.read(delegateFile) != "":
		caps.Fix = "The controllers are delegated from your next login. End all your sessions and log in again, or restart the computer."
	default:
		caps.Fix = "systemd does not delegate these controllers to your account: " + strings.Join(missing, ", ") + ". Tell it to."
		caps.remedy = &remedy{id: "delegate-cgroups", title: "Delegate them", caution: "This holds for every account. " + again, steps: []step{{
			title: "Delegate the controllers", root: true, commands: []command.Command{
				command.New("mkdir", "-p", path.Dir(delegateFile)),
				command.New("sh", "-c", `printf "[Service]\nDelegate=cpu cpuset io memory pids\n" >`+delegateFile),
				command.New("systemctl", "daemon-reload"),
			},
		}}}
	}
}
