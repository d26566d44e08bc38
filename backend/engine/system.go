package engine

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// System tells one running system from another.
type System struct {
	OS, Hostname string
	// Release is the kernel's, as `uname -r` prints it, and Memory all that the kernel has.
	Release string
	Memory  int64
}

// ThisSystem is the one that Paddock runs on.
func ThisSystem() System {
	s := System{OS: runtime.GOOS}
	s.Hostname, _ = os.Hostname()
	// Only Linux has these, and only there are they compared.
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	memory, _ := os.ReadFile("/proc/meminfo")
	_, _ = fmt.Sscanf(string(memory), "MemTotal: %d", &s.Memory)
	s.Release, s.Memory = strings.TrimSpace(string(release)), s.Memory<<10
	return s
}

// Compare says how an engine's system stands to s. A host name says nothing of the kernel: a toolbox has
// one of its own, and a Podman machine has the default, as many a computer does.
func (s System) Compare(engine System) (inVM, separateKernel bool) {
	differs := s.Release != "" && engine.Release != "" && s.Release != engine.Release
	// A hypervisor may resize a kernel's memory between two readings.
	resized := s.Memory > 0 && engine.Memory > 0 && max(s.Memory-engine.Memory, engine.Memory-s.Memory) > s.Memory/16
	separateKernel = s.OS != "linux" || differs || resized
	return separateKernel || s.Hostname != engine.Hostname, separateKernel
}
