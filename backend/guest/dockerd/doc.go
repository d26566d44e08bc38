// Package dockerd runs Docker inside a sandbox. The service's end is sandbox/docker.
//
// The engine lives in a user, mount and network namespace of its own, where root is the agent.
// So it has every right over what it makes, and none over the sandbox's mounts, its caps or the computer.
//
//	start   as the sandbox's root: listens on Docker's socket, and leaves a supervisor behind
//	watch   that supervisor: makes the namespaces, and starts a launcher in them
//	keep    the launcher: sets the network up, runs dockerd, and publishes ports in the sandbox
//	runc    stands between dockerd and the real runc
//	proxy   stands between dockerd and the real docker-proxy
//	try     finds out which parts work, with containers that run `serve` and `call`
//	await   returns when the supervisor has ended
package dockerd
