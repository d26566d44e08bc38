package guest

import (
	"io/fs"
	"os"
	"syscall"

	"paddock/backend/internal/cgroup"
	"paddock/backend/link"
)

// readWrites adds up what the guest, the processes that it has waited for and the agent's
// running ones have written. It is for a service that cannot look into the container.
func readWrites() link.Writes {
	const block = 512
	var own, children syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own) // neither can fail
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children)
	writes := link.Writes{Bytes: (own.Oublock + children.Oublock) * block, Ends: children.Minflt}
	proc := os.DirFS("/proc")
	self, _ := os.Readlink("/proc/self")
	counts, _ := fs.Glob(proc, "[0-9]*/io")
	for _, path := range counts {
		if path != self+"/io" {
			writes.Bytes += cgroup.Keyed(proc, path, "write_bytes:")
		}
	}
	return writes
}
