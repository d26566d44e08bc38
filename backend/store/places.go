package store

import (
	"cmp"
	"slices"

	"paddock/backend/api"
)

// Places is what tells whether a sandbox's folders are still at their paths. Its JSON is a stored format: only add to it.
type Places struct {
	// Identities are those of the shared folders at its last start, by path.
	Identities map[string]string `json:"identities,omitempty"`
	// InUse is set from a start until the stop is recorded.
	InUse bool `json:"foldersInUse,omitempty"`
	// Moved lasts until the folders have their new paths, or it starts on what is at the old ones.
	Moved []api.MovedFolder `json:"moved,omitempty"`
	// Unrecorded says that the moved folders may hold work of its own that no checkpoint has.
	Unrecorded bool `json:"unrecorded,omitempty"`
	// CopyPlaces has, by a folder's path, the path that its copy is filed under if that is another.
	CopyPlaces map[string]string `json:"copyPlaces,omitempty"`
	// MadeWith are the folders that the engine mounts in its container, if those may be others than it shares.
	MadeWith []api.Folder `json:"madeWith,omitempty"`
	// Refolding is set while its folders are changed without a restart.
	Refolding bool `json:"refolding,omitempty"`
	// FolderHeld says that one of its programs has not let go of a folder, so that only a restart can unshare any.
	FolderHeld bool `json:"folderHeld,omitempty"`
	// Workspace names the folder of its workspace, if an earlier sandbox has left one under its own name.
	Workspace string `json:"workspace,omitempty"`
}

// CopyPlace is the path that a folder's copy is filed under.
func (p Places) CopyPlace(path string) string { return cmp.Or(p.CopyPlaces[path], path) }

// MovedFolders leaves out those that are no longer shared.
func (s Sandbox) MovedFolders() []api.MovedFolder {
	return slices.DeleteFunc(slices.Clone(s.Moved), func(moved api.MovedFolder) bool {
		_, shared := s.FolderAt(moved.Path)
		return !shared
	})
}
