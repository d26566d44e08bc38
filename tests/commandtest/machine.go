package commandtest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/engine/command"
)

// Machine is a Podman machine. Its output has the fields of Podman 5.8's ListReporter and
// InspectInfo, and its refusals are those of pkg/machine.
type Machine struct {
	Name, Provider            string
	Default, Running, Rootful bool
	CPUs, MiB                 int
	ConfigDir, Socket         string
	Port                      int
	// Stops sets LastUp, which Podman changes when a machine stops.
	Stops int
	// Refusal is why it does not start.
	Refusal string
}

// Podman is the podman program of a computer with machines.
type Podman struct {
	// Provider is the default one.
	Provider string
	// Old is Podman 5.1, which knows no --all-providers.
	Old bool
	// Six is Podman 6, which has dropped that flag, and lists all machines.
	Six      bool
	Machines []*Machine
}

const listRow = `{"Name": %q, "Default": %t, "Created": "2025-03-01T10:00:00+01:00", "Running": %t,
"Starting": false, "LastUp": "0001-01-01T00:00:00Z",
"Stream": "default", "VMType": %q, "CPUs": %d, "Memory": "%d", "Swap": "0", "DiskSize": "107374182400",
"Port": %d, "RemoteUsername": "core",
"IdentityPath": "/machine/key", "UserModeNetworking": true}`

const inspectItem = `[{"ConfigDir": {"Path": %q}, "ConnectionInfo": {"PodmanSocket": {"Path": %q}, "PodmanPipe": null},
"Created": "2025-03-01T10:00:00.5+01:00", "LastUp": "2025-03-01T11:00:%02d.123456+01:00", "Name": %q,
"Resources": {"CPUs": %d, "DiskSize": 100, "Memory": %d, "USBs": []},
"SSHConfig": {"IdentityPath": "/machine/key", "Port": %d, "RemoteUsername": "core"},
"State": %q, "UserModeNetworking": true, "Rootful": %t, "Rosetta": false}]`

var errStatus = errors.New("exit status 125")

// Run is a Program.
func (p *Podman) Run(c command.Command) (string, error) {
	if c.Args[1] == "--version" {
		return "podman version " + map[bool]string{true: "6.1.1", false: "5.8.2"}[p.Six] + "\n", nil
	}
	provider, verb, name := p.Provider, c.Args[2], c.Args[len(c.Args)-1]
	for _, variable := range c.Env {
		if named, ok := strings.CutPrefix(variable, "CONTAINERS_MACHINE_PROVIDER="); ok {
			provider = named
		}
	}
	at := slices.IndexFunc(p.Machines, func(m *Machine) bool { return m.Name == name && m.Provider == provider })
	switch {
	case verb == "list":
		return p.list(slices.Contains(c.Args, "--all-providers"))
	case verb == "init" && at < 0:
		p.Machines = append(p.Machines,
			&Machine{Name: name, Provider: provider, Default: true, CPUs: flag(c, "--cpus"), MiB: flag(c, "--memory")})
		return "Machine init complete\n", nil
	case at < 0:
		return "Error: " + name + ": VM does not exist\n", errStatus
	}
	return p.Machines[at].run(verb, c)
}

func (p *Podman) list(all bool) (string, error) {
	if all && (p.Old || p.Six) {
		return "Error: unknown flag: --all-providers\n", errStatus
	}
	var rows []string
	for _, m := range p.Machines {
		if all || p.Six || m.Provider == p.Provider {
			rows = append(rows, fmt.Sprintf(listRow, m.Name, m.Default, m.Running, m.Provider, m.CPUs, m.MiB<<20, m.Port))
		}
	}
	return "[" + strings.Join(rows, ",") + "]", nil
}

func (m *Machine) run(verb string, c command.Command) (string, error) {
	switch {
	case verb == "inspect":
		state := map[bool]string{true: "running", false: "stopped"}[m.Running]
		return fmt.Sprintf(inspectItem, m.ConfigDir, m.Socket, m.Stops, m.Name, m.CPUs, m.MiB, m.Port, state, m.Rootful), nil
	case verb == "stop":
		m.Running, m.Stops = false, m.Stops+1
		return fmt.Sprintf("Machine %q stopped successfully\n", m.Name), nil
	case m.Running:
		return "Error: unable to " + verb + " a machine that is running\n", errStatus
	case verb == "start" && m.Refusal != "":
		return fmt.Sprintf("Starting machine %q\nError: %s\n", m.Name, m.Refusal), errStatus
	case verb == "start":
		m.Running = true
		return fmt.Sprintf("Starting machine %[1]q\nMachine %[1]q started successfully\n", m.Name), nil
	case verb == "set" && m.Provider != "wsl":
		m.CPUs, m.MiB = flag(c, "--cpus"), flag(c, "--memory")
		return "", nil
	}
	return "Error: not supported\n", errStatus
}

func flag(c command.Command, name string) int {
	value, _ := strconv.Atoi(c.Args[slices.Index(c.Args, name)+1])
	return value
}

// UTF16 is ASCII text as wsl.exe prints it.
func UTF16(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
