package folders

import (
	"fmt"
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/internal/subpath"
)

// Filter says what checkpoints leave out of a folder. It goes by the settings at the time of a scan.
func (f *Masks) Filter(shared string) *checkpoint.Filter {
	record := f.Sandbox.Record()
	if folder, _ := record.FolderAt(shared); folder.Mode == api.Copy {
		return f.Copies.Of(folder)[0].Filter()
	}
	return f.filter(settingsOf(record), f.keys(), shared)
}

// FilterAt is Filter for a live folder that is at another path than the record says. Whether a file holds keys shows only there.
func (f *Masks) FilterAt(shared, to string) *checkpoint.Filter {
	move, settings := api.MoveFolder{From: shared, To: to}, settingsOf(f.Sandbox.Record())
	settings.Folders, settings.Private = slices.Clone(settings.Folders), slices.Clone(settings.Private)
	for i, folder := range settings.Folders {
		settings.Folders[i].Path, _ = share.MovedPath(folder.Path, move)
	}
	for i, path := range settings.Private {
		settings.Private[i], _ = share.MovedPath(path, move)
	}
	slices.Sort(settings.Private)
	return f.filter(settings, mask.OpenKeys("", func() mask.Settings { return settings }, f.Vault.Values), to)
}

// OriginalFilter is Filter for a folder of the computer's of which the sandbox has a copy.
func (f *Masks) OriginalFilter(shared string) *checkpoint.Filter {
	return f.Copies.Of(api.Folder{Path: shared, Mode: api.Copy})[0].OriginalFilter()
}

func (f *Masks) filter(settings mask.Settings, keys *mask.Keys, folder string) *checkpoint.Filter {
	if !f.Sandbox.Can().Mount {
		return nil // it can change every file, so every file must come back
	}
	if f.Sandbox.Can().Apart {
		return copies.Subject{ShareDeps: f.Sandbox.Record().ShareDeps}.Filter()
	}
	full := func(path string) string { return filepath.Join(folder, filepath.FromSlash(path)) }
	private, reached := settings.Private, []string(nil)
	if f.Sandbox.Record().PrivateBypassed {
		private, reached = nil, private
	}
	// No mask lies in those, so what their packages bring is not kept out.
	keeps := func(path string) bool {
		return !slices.ContainsFunc(reached, func(own string) bool { return subpath.Within(own, full(path)) }) && keys.KeepsIn(folder, path)
	}
	return &checkpoint.Filter{
		Key: fmt.Sprintf("%q %q %q %v %s", settings.Hide, settings.Show, private, settings.Folders, keys.Version()),
		Hidden: func(path string) bool {
			// Globs are read from the top of each folder, also of one that lies above or in this one.
			return len(settings.Hide) > 0 && share.HiddenIn(settings.Folders, settings.Hide, full(path)) || keeps(path)
		},
		Private: func(path string) bool {
			_, found := slices.BinarySearch(private, full(path))
			return found
		},
	}
}
