package undo

import (
	"slices"

	"paddock/backend/api"
)

// Versions lists the versions of a file that checkpoints hold, newest first.
func (s Sandbox) Versions(file api.FileRef) ([]api.FileVersion, error) {
	v, err := s.open()
	if err != nil {
		return nil, err
	}
	defer v.close()
	list, file := []api.FileVersion{}, onDisk(file)
	for _, f := range v.folders {
		if file.Folder != "" && file.Folder != f.shared {
			continue
		}
		versions, err := f.Versions(file.Path)
		if err != nil {
			return nil, err
		}
		for _, version := range versions {
			described := api.FileVersion{Folder: f.shared, Size: version.Entry.Size, BySandbox: version.Worked}
			merge(&described.Checkpoint, f, version.Record)
			list = append(list, described)
		}
	}
	slices.SortFunc(list, func(a, b api.FileVersion) int { return b.Checkpoint.Time.Compare(a.Checkpoint.Time) })
	return list, nil
}
