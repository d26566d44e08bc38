package toolchain

import (
	"fmt"
	"strings"

	"paddock/assets/addons"
	"paddock/backend/api"
)

// Step is a shell script that root runs.
type Step struct{ Title, Run string }

// Recipe installs one toolchain.
type Recipe struct {
	Steps []Step
	// Hosts are where its releases are published. Mirrors are the variables that may name another place, of which the steps read the first.
	Hosts, Mirrors []string
}

// Known is false for what Detect only names.
func Known(chain api.Toolchain) bool {
	_, known := find(chain.Name)
	return known
}

// RecipeFor returns the steps for a toolchain of which the image has the wrong Version, or none. They depend on its name and pin alone.
func RecipeFor(chain api.Toolchain) (recipe Recipe) {
	t, known := find(chain.Name)
	pin, valid := t.parsePin(chain.Pin)
	if !known || !valid && chain.Pin != "" {
		return recipe
	}
	version, open := strings.CutPrefix(pin, AtLeast)
	add := func(title, command string) {
		run := fmt.Sprintf("tool=%s version=%s\n%s\n%s", t.name, version, addons.Script("toolchain.sh"), command)
		recipe.Steps = append(recipe.Steps, Step{title, run})
	}
	if t.plain != "" && chain.Version == "" && (pin == "" || open || t.bootstraps) {
		add("Install Debian's "+t.title, t.plain)
	}
	title := "Install " + Wanted(api.Toolchain{Title: t.title, Pin: pin})
	switch {
	case open:
		add(title, fmt.Sprintf("probe() { %s; }\nif at_least probe; then exit 0; fi\n%s", t.probe, t.pinned))
	case pin != "" || t.plain == "":
		add(title, t.pinned)
	}
	for _, command := range t.then {
		add("Read the registries of "+t.title, command)
	}
	if pin != "" {
		recipe.Hosts, recipe.Mirrors = t.hosts, t.mirrors
	}
	return recipe
}

// Probe is a script that prints a line for each of the toolchains that an image has. It changes nothing and fetches nothing.
func Probe(chains []api.Toolchain) string {
	script := "cd /; export GOTOOLCHAIN=local COREPACK_ENABLE_NETWORK=0 RUSTUP_AUTO_INSTALL=0\n"
	for _, chain := range chains {
		if t, known := find(chain.Name); known {
			script += fmt.Sprintf("if said=$({ %s; } 2>/dev/null </dev/null); then echo %s $said; fi\n", t.probe, t.name)
		}
	}
	return script
}

// VersionIn finds a toolchain's version in what the Probe printed.
func VersionIn(output string, chain api.Toolchain) string {
	for line := range strings.Lines(output) {
		if said, found := strings.CutPrefix(line, chain.Name+" "); found {
			return number.FindString(said)
		}
	}
	return ""
}

// RegistryEnv names npm's mirror, if env has one, to the package managers that do not read npm's variable.
func RegistryEnv(chains []api.Toolchain, env []string) (more []string) {
	for _, variable := range env {
		if mirror, is := strings.CutPrefix(variable, "npm_config_registry="); is {
			for _, chain := range chains {
				if t, _ := find(chain.Name); t.registry != "" {
					more = append(more, t.registry+"="+mirror)
				}
			}
		}
	}
	return more
}

// Compare holds what a sandbox got against what its files call for now. why ends the problem of a pin that has changed.
func Compare(got, wanted []api.Toolchain, why string) (now []api.Toolchain) {
	for _, chain := range wanted {
		var before api.Toolchain
		for _, other := range got {
			if other.Name == chain.Name && Known(chain) {
				before = other
			}
		}
		switch chain.Version = before.Version; {
		case chain.Problem != "" || Met(chain):
		case before.Name == "":
			continue // nothing is known of it
		case before.Pin == chain.Pin:
			chain.Problem = before.Problem
		default:
			chain.Problem = Lacking(chain, why)
		}
		now = append(now, chain)
	}
	return now
}
