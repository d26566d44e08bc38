package sandbox

import (
	"fmt"
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/checkpoint"
	"paddock/backend/share"
	"paddock/backend/store"
)

// filterOf says what checkpoints leave out of each of a sandbox's folders. It goes by the settings at the time of a scan.
func (m *Manager) filterOf(known store.Sandbox) func(shared string) *checkpoint.Filter {
	return func(shared string) *checkpoint.Filter {
		record := m.current(known)
		if at := slices.IndexFunc(record.Folders, func(f api.Folder) bool { return f.Path == shared && f.Mode == api.Copy }); at >= 0 {
			return m.copiesOf(record, record.Folders[at:at+1])[0].Filter()
		}
		return &checkpoint.Filter{
			Key: fmt.Sprintf("%q %q", record.Hide, record.Private), Hidden: share.Hider(record.Hide),
			Private: func(path string) bool {
				_, found := slices.BinarySearch(record.Private, filepath.Join(shared, filepath.FromSlash(path)))
				return found
			},
		}
	}
}
