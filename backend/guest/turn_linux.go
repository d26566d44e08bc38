package guest

import "io"

// Turn is an agent's hook for the start and the end of a turn.
func Turn(io.Reader) error { return nil }
