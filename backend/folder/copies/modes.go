package copies

import (
	"path/filepath"

	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/repo"
)

// losesModes is true where a server keeps modes that the computer's folder cannot: Windows knows only whether a file is read-only.
func (c Copy) losesModes() bool { return c.manager.OS == "windows" && c.isRemote() }

// sentAs gives the new side of a change in a folder the mode that it has in the copy.
// If its disk has fixed modes, a file keeps the one that it had there, and a new one is executable if git's index says so.
func (c Copy) sentAs(folder string, fixedModes bool) func(checkpoint.Change) checkpoint.Entry {
	git := &repo.Executables{}
	return func(change checkpoint.Change) checkpoint.Entry {
		entry := plain(change.New)
		switch {
		case !fixedModes || entry.Kind != checkpoint.File || inGit(change.Path):
		case change.Old.Kind == checkpoint.File:
			entry.Mode = plain(change.Old).Mode
		case !c.losesModes():
		case git.Has(filepath.Join(folder, change.Path)):
			entry.Mode = entry.Mode&0o644 | 0o111
		default:
			entry.Mode &= 0o644
		}
		return entry
	}
}
