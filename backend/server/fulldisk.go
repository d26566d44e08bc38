package server

import (
	"slices"

	"paddock/backend/api"
	"paddock/backend/engine/cleanup"
)

// These operations make room, so they must work when there is none.
var makingRoom = []string{"removeSandbox", "deleteCheckpoint", "setBudget", "clean", "removeStored", "stopSandbox", "quit"}

// withRoom runs an operation, with the reserve if it is one of those, and words a failure for want of space.
func (s *Server) withRoom(id string, run func() error) error {
	if s.Reserve == nil {
		return run()
	}
	if slices.Contains(makingRoom, id) {
		defer s.Reserve.Lend()()
	}
	err := run()
	if err == nil || api.AsError(err).Code != api.CodeInternal || !cleanup.DiskFull(err) {
		return err
	}
	if !s.Reserve.Full() {
		return api.Errorf(api.CodeUnavailable, "A disk is full (%v).", err).Then("Free some space on it, and try again.")
	}
	return api.Errorf(api.CodeUnavailable, "The disk that holds %s is full.", s.Reserve.Dir).
		Then("Free some space, and try again. `paddock storage` shows what Paddock keeps, " +
			"and `paddock rm` and `paddock clean` work on a full disk.")
}
