package folders

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"paddock/backend/api"
	"paddock/backend/store"
)

// workspace is the folder of a sandbox that was given none.
func (f *Shares) workspace(record store.Sandbox) string {
	return filepath.Join(f.Sandbox.Manager.Home.Workspaces(), record.Project, cmp.Or(record.Workspace, record.Name))
}

// nameWorkspace keeps a new sandbox out of what an earlier one of its name has left.
func (f *Shares) nameWorkspace(record *store.Sandbox) {
	if _, err := os.Lstat(f.workspace(*record)); err == nil {
		record.Workspace = record.Name + "-" + record.ID
	}
}

func (f *Shares) orWorkspace(record store.Sandbox, folders []api.Folder) []api.Folder {
	if len(folders) == 0 {
		return []api.Folder{{Path: f.workspace(record), Mode: api.Live}}
	}
	return folders
}

func (f *Shares) makeWorkspace(record store.Sandbox) error {
	if workspace := f.workspace(record); record.Folders[0].Path == workspace {
		return os.MkdirAll(workspace, 0o755)
	}
	return nil
}

// Removed leaves a workspace that holds anything, for the person to save or delete.
func (f *Shares) Removed(context.Context) error {
	_ = os.Remove(f.workspace(f.Sandbox.Record())) // fails, as it should, unless it is empty
	return nil
}
