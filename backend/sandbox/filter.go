package sandbox

import (
	"fmt"
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/store"
)

// filterOf says what checkpoints leave out of each of a sandbox's folders. It goes by the settings at the time of a scan.
func (m *Manager) filterOf(known store.Sandbox) func(shared string) *checkpoint.Filter {
	return func(shared string) *checkpoint.Filter {
		record := m.current(known)
		if at := slices.IndexFunc(record.Folders, func(f api.Folder) bool { return f.Path == shared && f.Mode == api.Copy }); at >= 0 {
			return m.copiesOf(record, record.Folders[at:at+1])[0].Filter()
		}
		if record.Isolation == api.Host {
			return nil // it can change every file, so every file must come back
		}
		keys := m.keysFor(record)
		full := func(path string) string { return filepath.Join(shared, filepath.FromSlash(path)) }
		return &checkpoint.Filter{
			Key: fmt.Sprintf("%q %q %q %v %s", record.Hide, record.Show, record.Private, record.Folders, keys.Version()),
			Hidden: func(path string) bool {
				// Globs are read from the top of each folder, also of one that lies above or in this one.
				return len(record.Hide) > 0 && share.HiddenIn(record.Folders, record.Hide, full(path)) || keys.KeepsIn(shared, path)
			},
			Private: func(path string) bool {
				_, found := slices.BinarySearch(record.Private, full(path))
				return found
			},
		}
	}
}

// homeFilterOf is filterOf for the computer's own folders of which a sandbox has copies.
func (m *Manager) homeFilterOf(known store.Sandbox) func(shared string) *checkpoint.Filter {
	return func(shared string) *checkpoint.Filter {
		return m.copiesOf(m.current(known), []api.Folder{{Path: shared, Mode: api.Copy}})[0].HomeFilter()
	}
}

// keysFor is keysOf for a sandbox that may have been removed.
func (m *Manager) keysFor(record store.Sandbox) *mask.Keys {
	if b, err := m.find(record.Name); err == nil && m.read(b).record.ID == record.ID {
		return m.keysOf(b)
	}
	return mask.OpenKeys("", func() mask.Settings { return maskSettings(record) }, m.parts.Vault.Values)
}

func maskSettings(record store.Sandbox) mask.Settings {
	return mask.Settings{Folders: record.Folders, Hide: record.Hide, Show: record.Show, Private: record.Private}
}
