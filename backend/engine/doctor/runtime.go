package doctor

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"paddock/backend/api"
)

// runtime finds an OCI runtime that cannot start a container here, as crun cannot on hybrid cgroups.
func (c Computer) runtime(s outcome) *finding {
	const id, title = "runtime", "Runtime"
	if s.failure == nil {
		if s.setup == nil || s.setup.StandIn == "" {
			return nil
		}
		standIn := s.setup.StandIn
		check := found(id, title, api.Warn, fmt.Sprintf("%s cannot start containers here, so Paddock uses %s.", s.setup.Runtime, standIn),
			"Make "+standIn+" the default: sandboxes are then made sooner, and `podman run` works too.")
		check.remedy = &remedy{id: "use-" + standIn, title: "Use " + standIn, steps: []step{
			configure(c.containersConf(), "engine", []setting{{"runtime", standIn}}), c.restart(),
		}}
		return check
	}
	if !strings.Contains(s.failure.Message, "OCI runtime") || s.setup != nil && s.setup.OneID {
		return nil
	}
	failing, other := "", "runc"
	if s.setup != nil {
		failing = s.setup.Runtime
	}
	if failing == "runc" || failing == "" && strings.Contains(s.failure.Message, "runc") {
		other = "crun"
	}
	check := found(id, title, api.Fail,
		cmp.Or(failing, "The OCI runtime")+" is missing, or cannot start containers here.", "Install "+other+".")
	switch {
	case !s.own:
		check.Fix = fmt.Sprintf("Install %[1]s, set `runtime = %[1]q` under `[engine]` in the engine's containers.conf, "+
			"and restart the engine.", other)
	case !c.Runner.Has(other):
		check.remedy = c.install(other, other)
	case s.setup == nil: // Podman does not start with a default that is missing
		check.Fix = "Make " + other + " the default."
		change := configure(c.containersConf(), "engine", []setting{{"runtime", other}})
		check.remedy = &remedy{id: "use-" + other, title: "Use " + other, steps: []step{change}}
	default:
		return nil // both were tried, so the cause lies elsewhere
	}
	return check
}

func (c Computer) containersConf() string { return c.configFile("containers.conf", "CONTAINERS_CONF") }

// configFile is the file of that name in which this account's settings for Podman count most.
func (c Computer) configFile(name, variable string) string {
	own := path.Join(cmp.Or(c.Getenv("XDG_CONFIG_HOME"), path.Join(c.Getenv("HOME"), ".config")), "containers", name)
	if c.UID == 0 {
		own = "/etc/containers/" + name
	}
	return cmp.Or(c.Getenv(variable), own)
}
