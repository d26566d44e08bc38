package store

import "paddock/backend/api"

// TaskIn returns the sandbox's task if that folder is its project, or else nil.
func (s Sandbox) TaskIn(folder api.Folder) *api.Task {
	if s.Task == nil || folder.Mode != api.Copy || s.CopyPlace(folder.Path) != s.Task.Folder {
		return nil
	}
	return s.Task
}
