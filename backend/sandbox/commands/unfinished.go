package commands

import (
	"sync"

	"paddock/backend/agent/approval"
)

// maxUnfinished bounds what a guest that reports no ends can make the service remember.
const maxUnfinished = 1000

// unfinished has the Activity entries of the allowed commands that a terminal agent has not ended, by their calls.
type unfinished struct {
	mu      sync.Mutex
	entries map[string]int64
}

func (u *unfinished) add(call string, entry int64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.entries == nil || len(u.entries) >= maxUnfinished {
		u.entries = map[string]int64{}
	}
	u.entries[call] = entry
}

// end forgets one command. If it was cut short, its entry says so.
func (u *unfinished) end(log *approval.Queue, call string, cut bool) {
	u.mu.Lock()
	entry, found := u.entries[call]
	delete(u.entries, call)
	u.mu.Unlock()
	if found && cut {
		log.Interrupt(entry, "The agent did not finish this command.")
	}
}

// interrupt says of them all why they were cut short.
func (u *unfinished) interrupt(log *approval.Queue, why string) {
	for _, entry := range u.forget() {
		log.Interrupt(entry, why)
	}
}

func (u *unfinished) forget() (entries map[string]int64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	entries, u.entries = u.entries, nil
	return entries
}
