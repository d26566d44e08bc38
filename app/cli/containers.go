package main

import (
	"paddock/backend/api"
)

const containersHelp = "give it a Docker of its own, for docker build, run and compose. " + api.ContainersCost

// noteContainers says what they cost, and what of them does not work.
func noteContainers(sandbox api.Sandbox) {
	if sandbox.Containers != nil {
		note("Containers are on. %s", api.ContainersCost)
		note("They share the sandbox's caps and have none of their own, so docker pause, top and stats do not work.")
		warnContainers(sandbox)
	}
}

func warnContainers(sandbox api.Sandbox) {
	if sandbox.Containers == nil {
		return
	}
	if sandbox.Containers.State == api.InnerFailed {
		note("%s: containers do not work. %s", sandbox.Name, sandbox.Containers.Reason)
	}
	for _, part := range sandbox.Containers.Parts {
		if !part.Works {
			note("%s: “%s” does not work here: %s", sandbox.Name, part.Title, part.Reason)
		}
	}
}
