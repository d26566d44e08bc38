package sshconfig

import (
	"strings"

	"paddock/backend/api"
)

const suffix = ".paddock"

// Host is the name by which ssh reaches a sandbox: NAME.paddock here, and NAME.REMOTE.paddock on a remote.
func Host(name, location string) string {
	if location != api.Local {
		name += "." + location
	}
	return strings.ToLower(name) + suffix
}

// Resolve finds the sandbox that a host's name stands for. This computer's come first.
// The remote may be left out if only one has a sandbox of that name.
func Resolve(host string, state api.State) (name, location string, err error) {
	stem := strings.TrimSuffix(strings.ToLower(host), suffix)
	var elsewhere []api.Sandbox
	for _, sandbox := range state.Sandboxes {
		switch {
		case !strings.EqualFold(sandbox.Name, stem):
		case sandbox.Location == api.Local:
			return sandbox.Name, api.Local, nil
		default:
			elsewhere = append(elsewhere, sandbox)
		}
	}
	// A remote that is not connected yet has listed no sandboxes.
	for _, remote := range state.Remotes {
		if before, found := strings.CutSuffix(stem, "."+strings.ToLower(remote.Name)); found && len(remote.Name) > len(location) {
			name, location = before, remote.Name
		}
	}
	switch {
	case location != "":
		return name, location, nil
	case len(elsewhere) == 1:
		return elsewhere[0].Name, elsewhere[0].Location, nil
	case len(elsewhere) > 1:
		return "", "", api.Errorf(api.CodeConflict, "Several remotes have a sandbox named %s.", stem).
			Then("Name the remote too, as in %s.", Host(stem, elsewhere[0].Location))
	}
	return "", "", api.Errorf(api.CodeNotFound, "There is no sandbox named %.70q.", stem).Then("See `paddock ls`.")
}
