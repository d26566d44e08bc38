// Package net stands in for the network that a container lacks. It runs a proxy, a name server and listeners
// that pass connections to the service's relay, and reports the servers that the agent has started.
package net
