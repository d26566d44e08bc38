package engine

import (
	"crypto/rand"
	"maps"
)

// CPUPeriod is the time, in microseconds, of which a CPU cap grants a quota.
const CPUPeriod = 100_000

// CPUQuota is the quota that amounts to so many cores.
func CPUQuota(cores float64) int64 { return int64(cores*CPUPeriod + 0.5) }

// Capabilities are what `sudo apt-get install` and `sudo service NAME stop` need.
// KILL does not reach the guest, which is the container's first process.
var Capabilities = []string{"CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "SETGID", "SETUID"}

// MounterCapabilities let a mounter enter a sandbox's mounts and network, change them, and end the programs that hold a folder.
var MounterCapabilities = []string{"SYS_ADMIN", "SYS_CHROOT", "SYS_PTRACE", "NET_ADMIN", "CHOWN", "DAC_OVERRIDE", "KILL"}

// StartMounter is what an engine could not do when a mounter fails.
const StartMounter = "start the helper that hides files and sets the network up"

// LabelMounterOf holds the name of a mounter's sandbox.
const LabelMounterOf = "paddock.mounter-of"

// MountersOf are the labels of a container's mounters.
func MountersOf(name string) map[string]string { return map[string]string{LabelMounterOf: name} }

// MounterSpec describes a new mounter's own container, given the argument of Engine.Mounter.
func MounterSpec(of Spec) Spec {
	labels := MountersOf(of.Name)
	maps.Copy(labels, of.Labels)
	return Spec{Name: "paddock_mounter_" + rand.Text()[:8], Image: of.Image, Labels: labels, Mounts: of.Mounts}
}
