package repo

import (
	"path/filepath"
	"slices"
)

const executableBit = 0o100

// Executables knows which files git has as executable, for a disk that does not say. It reads each checkout's index once.
type Executables struct {
	tops  map[string]string // by folder; empty outside any checkout
	byTop map[string]Index
}

// Has reports whether a file on disk is one.
func (e *Executables) Has(path string) bool {
	if e.tops == nil {
		e.tops, e.byTop = map[string]string{}, map[string]Index{}
	}
	folder := filepath.Dir(path)
	top, met := e.tops[folder]
	if !met {
		top, _ = Top(folder)
		e.tops[folder] = top
	}
	if top == "" {
		return false
	}
	if _, met := e.byTop[top]; !met {
		e.byTop[top] = readIndex(GitDir(top), executableBit)
	}
	_, found := slices.BinarySearch(e.byTop[top], filepath.ToSlash(path[len(top)+1:]))
	return found
}
