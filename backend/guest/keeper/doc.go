// Package keeper runs beside a sandbox in its pod, in a container that the agent cannot enter.
// It cuts the pod's network off, and serves the pod's side of the mirror of its folders.
package keeper
