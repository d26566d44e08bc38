package doctor

import (
	"fmt"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
)

// storage finds the vfs driver, which copies a whole image for every container.
func (c Computer) storage(s outcome) *finding {
	if s.setup == nil || s.setup.Driver != "vfs" {
		return nil
	}
	check := found("storage", "Storage driver", api.Warn,
		"vfs copies the whole image for each sandbox, which is slow and fills the disk.", "Switch to overlay.")
	if s.setup.DriverFile == "" && isPodman6(s) { // which no longer tells
		s.setup.DriverFile = c.configFile("storage.conf", "CONTAINERS_STORAGE_CONF")
	}
	switch {
	case !s.own || s.setup.DriverFile == "" || s.info.Storage == "":
		check.Fix = "Give the engine the overlay driver and a new storage folder. It then no longer sees what it has stored."
	case c.Getenv("STORAGE_DRIVER") != "":
		check.Fix = "The variable STORAGE_DRIVER chooses it. Unset that, run `paddock quit`, and check again."
	case s.setup.Containers+s.setup.Volumes > 0:
		check.Fix = fmt.Sprintf("A switch to overlay would hide what Podman holds now (containers: %d, volumes: %d), sandboxes included. "+
			"Remove those that you can spare, and check again: the switch is offered once there are none.", s.setup.Containers, s.setup.Volumes)
	default:
		check.remedy = c.useOverlay(s)
	}
	return check
}

func isPodman6(s outcome) bool { return !machine.ParseVersion(s.info.Version).Before(6, 0) }

// useOverlay takes a new folder: Podman's database holds on to the driver of the old one, and
// the only other way out, `podman system reset`, deletes everything.
func (c Computer) useOverlay(s outcome) *remedy {
	folder := s.info.Storage + "-overlay"
	settings := []setting{{"driver", "overlay"}, {"graphroot", folder}}
	if c.UID != 0 && !isPodman6(s) { // which warns of it at each start
		settings = append(settings, setting{"rootless_storage_path", folder})
	}
	// Without it root's Podman does not start, and rootless Podman 4.3 cannot save an image.
	if !strings.Contains(c.read(s.setup.DriverFile), "runroot") {
		settings = append(settings, setting{"runroot", s.setup.RunFolder})
	}
	trial := command.New("podman", "--root", folder, "--storage-driver", "overlay", "info", "--format", "{{.Store.GraphDriverName}}")
	fix := &remedy{id: "use-overlay", title: "Switch to overlay", steps: []step{
		{title: "See that overlay works here", commands: []command.Command{trial}},
		configure(s.setup.DriverFile, "storage", settings), c.restart(),
	}}
	if s.setup.Images > 0 {
		fix.caution = fmt.Sprintf("Podman will no longer see the images that it has now (%d), so they must be downloaded or built again. "+
			"Nothing is deleted: they stay in %s.", s.setup.Images, s.info.Storage)
	}
	return fix
}

// selinux tells how sandboxes get along with it, and finds storage that has lost its labels.
func (c Computer) selinux(s outcome) *finding {
	if s.setup == nil || !s.setup.SELinux {
		return nil
	}
	enforcing := strings.TrimSpace(c.read("/sys/fs/selinux/enforce")) == "1"
	if s.failure == nil || !enforcing || !strings.Contains(strings.ToLower(s.failure.Message), "permission denied") {
		return found("selinux", "SELinux", api.OK, "On. It does not confine sandboxes, so your folders keep their labels", "")
	}
	check := found("selinux", "SELinux", api.Fail, "It is enforcing, and a container was denied something.",
		"Restore the labels of the engine's own storage. If that does not help, `sudo ausearch -m avc -ts recent` shows what was denied.")
	if s.own && s.info.Storage != "" {
		restore := step{title: "Restore the labels", root: true, commands: []command.Command{command.New("restorecon", "-R", s.info.Storage)}}
		check.remedy = &remedy{id: "restore-labels", title: restore.title, steps: []step{restore}}
	}
	return check
}
