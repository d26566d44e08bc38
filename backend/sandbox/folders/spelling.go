package folders

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/store"
)

// fitToDisks deals with the folders that were just asked for, where a disk that ignores case would undo a mask or a mode.
// One that may be a copy becomes one, and any other is refused. The sandbox's name is empty if it is yet to be made.
func (f *Shares) fitToDisks(ctx context.Context, record *store.Sandbox, name string, asked, before []api.Folder) error {
	for f.Sandbox.Can().Mount {
		outer, refusal := findBypass(ctx, *record, name, before)
		if refusal == nil {
			return ctx.Err()
		}
		if outer.GitOf != "" {
			outer.Path = outer.GitOf
		}
		mayCopy := slices.ContainsFunc(asked, func(folder api.Folder) bool {
			path, _ := share.Locate(folder.Path) // it was resolved before
			return folder.OrCopy && path == outer.Path
		})
		if now, _ := record.FolderAt(outer.Path); !mayCopy || now.Mode == api.Copy {
			return refusal
		}
		folders, err := share.Amend(record.Folders, []api.Folder{{Path: outer.Path, Mode: api.Copy}}, nil, nil)
		if err != nil {
			return err
		}
		record.Folders = folders
	}
	return share.CheckNested(record.Folders)
}

// findBypass leaves the folders that the sandbox had before to its masks, which know the keys that it has made itself.
func findBypass(ctx context.Context, record store.Sandbox, name string, before []api.Folder) (api.Folder, error) {
	if bypass, found := share.NestedBypass(record.Folders); found {
		return bypass.Folder, share.CheckNested(record.Folders)
	}
	for _, folder := range without(record.Folders, before) {
		if bypass := mask.FindBypass(ctx, settingsOf(record), folder); bypass != nil {
			return folder, bypass.Refusal(name)
		}
	}
	return api.Folder{}, nil
}

// protectPrivate has checkpoints cover the computer's dependency folders, if the sandbox can reach them after all.
func (f *Masks) protectPrivate(ctx context.Context) error {
	record := f.Sandbox.Record()
	if record.PrivateBypassed {
		return nil
	}
	bypassed, err := mask.PrivateBypassed(ctx, f.OpenMounter, settingsOf(record))
	if err != nil || !bypassed {
		return err
	}
	if err := f.Sandbox.Save(func(r *store.Sandbox) { r.PrivateBypassed = true }); err != nil {
		return err
	}
	f.Checkpoint(ctx)
	return nil
}

func ignoringCase(folders []api.Folder) (paths []string) {
	for _, folder := range folders {
		if folder.Sent == "" && share.IgnoresCase(folder.Path) {
			paths = append(paths, folder.Path)
		}
	}
	return paths
}
