// Package machine looks after the Podman machine, the virtual machine in which
// containers run on macOS and Windows, and on Linux by choice.
package machine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/text/quantity"
)

// Why there is no machine to talk to.
var (
	ErrNoPodman = api.Errorf(api.CodeNoEngine, "Podman is not installed.").
			Then("Install it with `paddock setup`.")
	ErrMissing = api.Errorf(api.CodeNoEngine, "Podman has no machine yet, the virtual machine that runs its containers.").
			Then("Create it with `paddock setup`.")
	ErrStopped = api.Errorf(api.CodeNoEngine, "The Podman machine is not running.").
			Then("Start a sandbox, which starts it too, or run `podman machine start`.")
)

// Machine is one Podman machine, as it was when it was looked up.
type Machine struct {
	Name string
	// Provider is what runs it: applehv, libkrun, qemu, wsl or hyperv.
	Provider          string
	Running, Starting bool
	CPUs              int
	Memory            int64
	// Endpoint is its engine's address, and Identity the key for one that is reached by ssh.
	Endpoint, Identity string

	lastStop time.Time
	shares   []share
	startEnv []string
}

// listed is a row of `podman machine list --format json`.
type listed struct {
	Name, VMType               string
	Default, Running, Starting bool
}

// inspected is an item of `podman machine inspect`.
type inspected struct {
	ConfigDir      struct{ Path string }
	ConfigPath     struct{ Path string } // Podman 4 has this in its place
	ConnectionInfo struct{ PodmanSocket struct{ Path string } }
	LastUp         time.Time // set when it stops
	Resources      struct{ CPUs, Memory int64 }
	Rootful        bool
	SSHConfig      struct {
		IdentityPath, RemoteUsername string
		Port                         int
	}
}

// find returns the machine that runs, or else the default one, or else the one used last.
func find(ctx context.Context, goos string, runner command.Runner) (Machine, error) {
	if !runner.Has("podman") {
		return Machine{}, ErrNoPodman
	}
	rows, err := ask[listed](ctx, runner, command.New("podman", "machine", "list", "--all-providers", "--format", "json"))
	if err != nil { // Podman 5.1 and older lack that flag, and 6 lists all without it
		rows, err = ask[listed](ctx, runner, command.New("podman", "machine", "list", "--format", "json"))
	}
	if err != nil || len(rows) == 0 {
		return Machine{}, cmp.Or(err, error(ErrMissing))
	}
	rank := func(row listed) int {
		return slices.Index([]bool{row.Running && row.Default, row.Running, row.Starting, row.Default, true}, true)
	}
	row := slices.MinFunc(rows, func(a, b listed) int { return rank(a) - rank(b) })
	m := Machine{Name: row.Name, Provider: row.VMType, Running: row.Running && !row.Starting, Starting: row.Starting}
	items, err := ask[inspected](ctx, runner, m.command("inspect"))
	if err != nil || len(items) == 0 {
		return Machine{}, cmp.Or(err, error(ErrMissing))
	}
	item := items[0]
	m.CPUs, m.Memory, m.lastStop = int(item.Resources.CPUs), item.Resources.Memory*quantity.MB, item.LastUp
	m.Endpoint = "unix://" + item.ConnectionInfo.PodmanSocket.Path
	if goos == "windows" { // Podman's bindings cannot dial its named pipe
		m.Endpoint, m.Identity = item.sshAddress(), item.SSHConfig.IdentityPath
	}
	m.shares = m.readShares(goos, cmp.Or(item.ConfigPath.Path, filepath.Join(item.ConfigDir.Path, m.Name+".json")))
	if goos == "linux" {
		m.startEnv = helperEnv(runner)
	}
	return m, nil
}

func ask[T any](ctx context.Context, runner command.Runner, question command.Command) (answer []T, err error) {
	output, err := runner.Output(ctx, question)
	if err == nil {
		err = json.Unmarshal([]byte(output), &answer)
	}
	if err != nil {
		return nil, api.Errorf(api.CodeNoEngine, "Podman could not describe its machines: %v.", err).
			Then("Run `podman machine list` to see what it lacks.")
	}
	return answer, nil
}

// sshAddress is the connection that Podman makes for a machine on Windows, where its user's id is always 1000.
func (i inspected) sshAddress() string {
	user, socket := i.SSHConfig.RemoteUsername, "/run/user/1000/podman/podman.sock"
	if i.Rootful {
		user, socket = "root", "/run/podman/podman.sock"
	}
	return (&url.URL{Scheme: "ssh", User: url.User(user), Host: fmt.Sprint("127.0.0.1:", i.SSHConfig.Port), Path: socket}).String()
}

// readShares reads the machine's own file, since no command prints its mounts.
func (m Machine) readShares(goos, file string) []share {
	var config struct{ Mounts []share }
	content, err := os.ReadFile(file)
	switch {
	case m.Provider == "wsl":
		return drives()
	case err == nil && json.Unmarshal(content, &config) == nil:
		for i, mount := range config.Mounts {
			config.Mounts[i].Source = resolve(mount.Source) // as the paths are that it is asked for
		}
		return config.Mounts
	case goos == "windows":
		return drives()
	case goos == "linux":
		home, _ := os.UserHomeDir() // Podman has found it
		return []share{{resolve(home), home}}
	}
	return []share{{"/Users", "/Users"}, {"/private", "/private"}, {"/var/folders", "/var/folders"}}
}

const providerVariable = "CONTAINERS_MACHINE_PROVIDER"

// command names the provider, as Podman 5 looks only among one provider's machines.
func (m Machine) command(args ...string) command.Command {
	c := command.New(slices.Concat([]string{"podman", "machine"}, args, []string{m.Name})...)
	if m.Provider != "" {
		c.Env = []string{providerVariable + "=" + m.Provider}
	}
	return c
}

// StartCommand starts the machine.
func (m Machine) StartCommand() command.Command {
	start := m.command("start")
	start.Env = append(start.Env, m.startEnv...)
	return start
}

// StopCommand stops the machine, and every container in it.
func (m Machine) StopCommand() command.Command { return m.command("stop") }

// Size is what a machine may use of the computer.
type Size struct {
	CPUs   int
	Memory int64
}

// SizeFor gives a machine half of a computer, within bounds. Podman's own 2 GB is too little for an agent and a build.
func SizeFor(computer Size) Size {
	return Size{
		CPUs:   min(computer.CPUs, max(4, computer.CPUs/2)),
		Memory: min(max(computer.Memory/2/quantity.GB, 2), 16) * quantity.GB,
	}
}

func (s Size) flags() []string {
	return []string{"--cpus", strconv.Itoa(s.CPUs), "--memory", strconv.FormatInt(s.Memory/quantity.MB, 10)}
}

// Resizable is false under WSL, where all machines share what .wslconfig gives them.
func (m Machine) Resizable() bool { return m.Provider != "wsl" }

// ResizeCommand changes a machine that is stopped.
func (m Machine) ResizeCommand(size Size) command.Command {
	return m.command(append([]string{"set"}, size.flags()...)...)
}
