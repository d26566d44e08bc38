package commands

import "sync"

// maxUnfinished bounds what a guest that reports no ends can make the service remember.
const maxUnfinished = 1000

// toolUse names one command of a terminal agent's, as link.Gate does.
type toolUse struct {
	agent int
	call  string
}

// unfinished has the Activity entries of the allowed commands that their agents have not ended.
type unfinished struct {
	mu      sync.Mutex
	entries map[toolUse]int64
}

func (u *unfinished) add(use toolUse, entry int64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.entries == nil || len(u.entries) >= maxUnfinished {
		u.entries = map[toolUse]int64{}
	}
	u.entries[use] = entry
}

// take forgets the commands that have ended, and returns their entries.
func (u *unfinished) take(ended func(toolUse) bool) (entries []int64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for use, entry := range u.entries {
		if ended(use) {
			entries = append(entries, entry)
			delete(u.entries, use)
		}
	}
	return entries
}
