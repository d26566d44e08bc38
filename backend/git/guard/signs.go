package guard

import (
	"slices"

	"paddock/backend/internal/spelling"
)

// signs are what a folder holds that makes git take an interest in it.
type signs uint8

const (
	hasDotGit signs = 1 << iota
	hasHead
	hasObjects
	hasRefs
	hasCommonDir
	isClosed // it cannot be listed, though git could enter it
)

var signNames = []string{".git", "head", "objects", "refs", "commondir"}

func signOf(name string) signs {
	if at := slices.Index(signNames, spelling.Fold(name)); at >= 0 {
		return 1 << at
	}
	return 0
}

// isGitDir is git's own test, by which a folder of any name can be a repository.
func (s signs) isGitDir() bool {
	return s&hasHead != 0 && (s&hasCommonDir != 0 || s&(hasObjects|hasRefs) == hasObjects|hasRefs)
}
