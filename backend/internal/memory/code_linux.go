package memory

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	"golang.org/x/sys/unix"
)

// unmapCode lets go of the pages of the program's own file. Most were needed once, to start its libraries. They stay in the system's
// cache, which can now reuse them first, and those that are needed again come back from there.
func unmapCode() {
	for _, m := range unchangedCode() {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, m.start, m.end-m.start, unix.MADV_DONTNEED) // else they stay
	}
}

type mapping struct {
	start, end         uintptr
	rights, disk, file string
}

// unchangedCode lists the parts of the program that are the same as in its file, and cannot be written.
func unchangedCode() (found []mapping) {
	table, _ := os.ReadFile("/proc/self/smaps")
	here := reflect.ValueOf(unmapCode).Pointer()
	var own, current mapping
	var unchanged []mapping
	for line := range strings.Lines(string(table)) {
		if size, is := strings.CutPrefix(line, "Anonymous:"); is && strings.TrimSpace(size) == "0 kB" {
			unchanged = append(unchanged, current)
		} else if first, _, _ := strings.Cut(line, " "); strings.Contains(first, "-") {
			current = mapping{}
			_, _ = fmt.Sscanf(line, "%x-%x %s %s %s %s", &current.start, &current.end, &current.rights, new(string), &current.disk, &current.file)
			if current.start <= here && here < current.end {
				own = current
			}
		}
	}
	for _, m := range unchanged {
		if m.disk == own.disk && m.file == own.file && strings.HasPrefix(m.rights, "r-") {
			found = append(found, m)
		}
	}
	return found
}
