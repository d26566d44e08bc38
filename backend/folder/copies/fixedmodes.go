package copies

import (
	"os"
	"slices"

	"paddock/backend/folder/checkpoint"
)

// noteFixedModes finds out, from files that were just applied, that the computer's disk gives each file a mode of its own choosing.
func (r *review) noteFixedModes(applied []checkpoint.Change) {
	if r.state.FixedModes || !r.state.Applying || r.original == nil {
		return
	}
	r.state.FixedModes = slices.ContainsFunc(applied, func(c checkpoint.Change) bool {
		// Only such a file was written as the agent has it.
		if c.New.Kind != checkpoint.File || !same(r.inOriginal(c.Path), c.Old) {
			return false
		}
		info, err := os.Lstat(r.originalPath(c.Path))
		return err == nil && info.Mode().IsRegular() && uint16(info.Mode().Perm()) != plain(c.New).Mode
	})
}

// sameThere is same for what the computer's folder holds. A mode that its disk has chosen is no edit of the person's.
func (s state) sameThere(there, version checkpoint.Entry) bool {
	if s.FixedModes {
		there.Mode = version.Mode
	}
	return same(there, version)
}
