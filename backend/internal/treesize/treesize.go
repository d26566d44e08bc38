// Package treesize adds up the files in a folder.
package treesize

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Of is the apparent bytes of the files that can be seen, each counted once. The error is the first refusal to show any.
// With strict, that ends the count.
func Of(folder string, strict bool) (size int64, refusal error) {
	seen := map[uint64]bool{}
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error { // it returns no error of its own
		var info fs.FileInfo
		if err == nil && entry.Type().IsRegular() {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrPermission) && refusal == nil {
			if refusal = err; strict {
				return fs.SkipAll
			}
		}
		if info == nil {
			return nil
		}
		if inode, linked := linkedInode(info); linked {
			if seen[inode] {
				return nil
			}
			seen[inode] = true
		}
		size += info.Size()
		return nil
	})
	return size, refusal
}

// OfEach measures each folder in one, by its name.
func OfEach(above string) (map[string]int64, error) {
	folders, err := os.ReadDir(above)
	sizes := map[string]int64{}
	for _, folder := range folders {
		size, refusal := Of(filepath.Join(above, folder.Name()), true)
		if sizes[folder.Name()] = size; refusal != nil {
			return nil, refusal
		}
	}
	return sizes, err
}
