package dockerd

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
)

const (
	// Images use ids up to that of nobody.
	lastID = 65534
	// guestID is left out, so that no container can pass for the guest or its bridge.
	guestID = 65533
)

// mapIDs makes the agent root, so that what a container writes to a shared folder is the person's.
// The sandbox's root is left out, and other ids stay as they are. own is the sandbox's map, as /proc shows it.
func mapIDs(agent int, own string) []syscall.SysProcIDMap {
	maps := []syscall.SysProcIDMap{{ContainerID: 0, HostID: agent, Size: 1}}
	for line := range strings.Lines(own) {
		var first, outer, count int
		if _, err := fmt.Sscan(line, &first, &outer, &count); err != nil {
			continue
		}
		// The agent's own number is taken, so a spare stands in for it.
		if spare := lastID + 1; agent > 0 && agent <= lastID && first <= spare && spare < first+count {
			maps = append(maps, syscall.SysProcIDMap{ContainerID: agent, HostID: spare, Size: 1})
		}
		// The kernel wants each range within one line of the sandbox's map.
		end := min(first+count, lastID+1)
		gaps := []int{0, agent, guestID, end}
		slices.Sort(gaps)
		for _, gap := range gaps {
			if size := min(gap, end) - first; size > 0 {
				maps = append(maps, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
			}
			first = max(first, gap+1)
		}
	}
	return maps
}
