package doctor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
)

// installer is a package manager.
type installer struct {
	os string
	// distributions are the ids in os-release whose own package manager it is.
	distributions []string
	refresh       []string
	install       command.Command
	// keep are the options, after the packages, that make it fail rather than remove a package. Pacman and apk need none.
	keep []string
	// names holds the packages of whatever is not called as its package is.
	names map[string]string
}

var installers = []installer{
	{
		os: "linux", distributions: []string{"debian", "ubuntu"}, refresh: []string{"apt-get", "update"},
		install: command.Command{Args: []string{"apt-get", "install", "-y"}, Env: []string{"DEBIAN_FRONTEND=noninteractive"}},
		names:   map[string]string{"podman": "podman runc catatonit uidmap fuse-overlayfs", "newuidmap": "uidmap"},
		keep:    []string{"--no-remove"},
	},
	{
		os: "linux", distributions: []string{"fedora", "rhel"}, install: command.New("dnf", "install", "-y"),
		names: map[string]string{"newuidmap": "shadow-utils"}, keep: []string{"--setopt=obsoletes=False"},
	},
	{
		// Not -Sy: new lists without an upgrade of everything can break an Arch system.
		os: "linux", distributions: []string{"arch"}, install: command.New("pacman", "-S", "--needed", "--noconfirm"),
		names: map[string]string{"podman": "podman crun catatonit", "newuidmap": "shadow"},
	},
	{
		os: "linux", distributions: []string{"suse", "opensuse"},
		install: command.New("zypper", "--non-interactive", "install", "--no-force-resolution"),
		names:   map[string]string{"podman": "podman catatonit", "newuidmap": "shadow"},
	},
	{
		os: "linux", distributions: []string{"alpine"}, install: command.New("apk", "add", "--update-cache"),
		names: map[string]string{"podman": "podman catatonit shadow-subids", "newuidmap": "shadow-subids"},
	},
	// Homebrew's clean-up would also remove what it takes for unused.
	{
		os: "darwin", install: command.Command{Args: []string{"brew", "install"}, Env: []string{"HOMEBREW_NO_INSTALL_CLEANUP=1"}},
		names: map[string]string{"docker": "--cask docker-desktop"},
	},
	{
		os: "windows", install: command.New("winget", "install", "--accept-source-agreements", "--accept-package-agreements", "--exact", "--id"),
		names: map[string]string{"podman": "RedHat.Podman", "docker": "Docker.DockerDesktop"}, keep: []string{"--no-upgrade"},
	},
}

var distributionIDs = regexp.MustCompile(`(?m)^ID(?:_LIKE)?=["']?([^"'\r\n]*)`)

// installer prefers the system's own package manager, as others can be installed beside it.
func (c Computer) installer() (installer, bool) {
	present := slices.DeleteFunc(slices.Clone(installers), func(i installer) bool { return i.os != c.OS || !c.Runner.Has(i.install.Args[0]) })
	for _, line := range distributionIDs.FindAllStringSubmatch(c.read("/etc/os-release"), -1) {
		for _, id := range strings.Fields(line[1]) {
			if at := slices.IndexFunc(present, func(i installer) bool { return slices.Contains(i.distributions, id) }); at >= 0 {
				return present[at], true
			}
		}
	}
	if len(present) == 0 {
		return installer{}, false
	}
	return present[0], true
}

// install is nil on a computer with no package manager that Paddock knows.
func (c Computer) install(program, title string) *remedy {
	manager, ok := c.installer()
	if !ok {
		return nil
	}
	packages := program
	if named, ok := manager.names[program]; ok {
		packages = named
	}
	install := manager.install
	// Docker CE brings a runc of its own, which the distribution's package conflicts with.
	wanted := slices.DeleteFunc(strings.Fields(packages), func(name string) bool { return name == "runc" && c.Runner.Has(name) })
	install.Args = slices.Concat(install.Args, wanted, manager.keep)
	// Homebrew refuses root, and a Windows installer asks for its rights itself.
	installing := step{title: "Install " + title, root: c.OS == "linux", commands: []command.Command{install}}
	if manager.refresh != nil { // one broken source of the person's fails it, and need not stop this
		installing.commands = []command.Command{{Args: manager.refresh, MayFail: true}, install}
	}
	fix := &remedy{id: "install-" + program, title: installing.title, steps: []step{installing}}
	if program != "podman" && program != "docker" {
		fix.steps = append(fix.steps, c.restart())
	}
	return fix
}

func (c Computer) offerPodman(ctx context.Context, check *finding) {
	if c.offerDocker(ctx, check) {
		return
	}
	check.Fix = "Install it with this computer's package manager."
	if check.remedy = c.install("podman", "Podman"); check.remedy == nil {
		check.Fix = "Paddock knows none of this computer's package managers. " +
			"Install Podman as https://podman.io/docs/installation says, and check again."
	}
}

// diagnoseEngine looks for why Podman on Linux fails, unless one of the other findings has the cause.
func (c Computer) diagnoseEngine(ctx context.Context, s outcome, check *finding, others []*finding) {
	if s.failure == nil {
		return
	}
	if at := slices.IndexFunc(others, func(f *finding) bool { return f != nil && f.Status == api.Fail }); at >= 0 {
		check.Fix = fmt.Sprintf("See %q below.", others[at].Title)
		return
	}
	switch {
	case !s.own:
	case errors.Is(s.failure, machine.ErrNoPodman):
		c.offerPodman(ctx, check)
	case s.setup != nil: // it looks for its helpers only when it starts
		check.Fix = "Restart Podman if you have installed or changed something since it started. " + check.Fix
		check.remedy = &remedy{id: "restart-podman", title: "Restart Podman", steps: []step{c.restart()}}
	default:
		version, _ := c.Runner.Output(ctx, command.New("podman", "--version"))
		if old := regexp.MustCompile(`version ([1-3]\.\S+)`).FindStringSubmatch(version); old != nil {
			check.Detail = "Podman " + old[1] + " is too old."
			check.Fix = "Upgrade to Podman 4.3 or later, as in Debian 12 and Ubuntu 24.04, or install Docker."
		} else if strings.Contains(s.failure.Message, "Cgroups v1 not supported") {
			check.Detail = "Podman 6 needs cgroup v2, and this computer has v1."
			check.Fix = "Start Linux with `systemd.unified_cgroup_hierarchy=1`, or install Podman 5 or Docker."
		}
	}
}
