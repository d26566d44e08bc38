package notice

// Centre is a system's notification centre, as far as it lets a program withdraw what it has shown.
type Centre struct {
	// Remove works on Linux and macOS.
	Remove func(id string)
	// Clear removes all of Paddock's. On macOS and Windows those include an earlier run's.
	Clear func()
}

// Board keeps track of the notifications that are up, and withdraws each in its system's way.
type Board struct {
	goos   string
	centre Centre
	// up says of each whether it is a request that waits for an answer.
	up map[string]bool
	// stale is set while Windows still shows one that was withdrawn.
	stale bool
}

// NewBoard clears what an earlier run has left, as after a crash.
func NewBoard(goos string, centre Centre) *Board {
	centre.Clear()
	return &Board{goos: goos, centre: centre, up: map[string]bool{}}
}

// Has reports whether a notification is up.
func (b *Board) Has(id string) bool {
	_, up := b.up[id]
	return up
}

// Add notes one that has been sent.
func (b *Board) Add(id string, isRequest bool) { b.up[id] = isRequest }

// Keep withdraws all but those that are wanted.
func (b *Board) Keep(wanted func(id string) bool) {
	waiting := false
	for id, isRequest := range b.up {
		switch {
		case wanted(id):
			waiting = waiting || isRequest
			continue
		case b.goos == "windows":
			b.stale = true
		default:
			b.centre.Remove(id)
		}
		delete(b.up, id)
	}
	// Wails gives a toast no tag, by which alone Windows removes a single one. So all go, once that takes no waiting request along.
	if b.stale && !waiting {
		b.stale = false
		b.centre.Clear()
	}
}
