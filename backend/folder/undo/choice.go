package undo

import (
	"path"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// choice is the paths that the person has named.
type choice map[api.FileRef]bool

func choose(files []api.FileRef) choice {
	chosen := choice{}
	for _, file := range files {
		chosen[onDisk(file)] = true
	}
	return chosen
}

// onDisk turns a path as it was listed, or typed, into the one that trees have.
func onDisk(file api.FileRef) api.FileRef {
	return api.FileRef{Folder: file.Folder, Path: path.Clean(checkpoint.Unspell(file.Path))}
}

func (c choice) names(folder, relative string) bool {
	return c[api.FileRef{Folder: folder, Path: relative}] || c[api.FileRef{Path: relative}]
}

// covers reports whether a path, or a folder above it, is named.
func (c choice) covers(folder, relative string) bool {
	for ; !c.names(folder, relative); relative = path.Dir(relative) {
		if relative == "." {
			return false
		}
	}
	return true
}
