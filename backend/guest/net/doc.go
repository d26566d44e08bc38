// Package net stands in for the network that a container lacks. It runs a name server, passes the connections that
// are made to its proxy or led to it by the kernel to the service's relay, and reports the servers that the agent has started.
package net
