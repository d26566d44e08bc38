// Package guest is the inner end of the link. It is a container's main process or, with host isolation, a plain process.
//
// This package answers the service's requests, and runs commands, terminals and the project's set-up.
// All other code that runs inside a sandbox is in the packages below it, none of which imports this one:
//
//	tool     the six tools: exec, read, write, edit, glob and grep
//	vt       a terminal's screen, title and viewers
//	files    the user's browsing, uploads and downloads
//	net      the proxy, the name server and the listeners that stand in for a network
//	hooks    the agents' hooks and turns
//	dockerd  Docker inside the sandbox
//	shim     rm and start-stop-daemon, adapted to a sandbox
//	mounter  masks and private folders
package guest
