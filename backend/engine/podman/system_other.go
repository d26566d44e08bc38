//go:build !linux

package podman

import "github.com/opencontainers/runtime-spec/specs-go"

// Podman runs in a virtual machine here: Paddock starts no service of it, and
// this computer's limits say nothing about that machine's.

func stopListener(string) {}

func rlimits() []specs.POSIXRlimit { return nil }
