package guard

import "strings"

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

var signNames = []string{".git", "HEAD", "objects", "refs", "commondir"}

func signOf(name string) signs {
	for i, known := range signNames {
		if strings.EqualFold(name, known) {
			return 1 << i
		}
	}
	return 0
}

// isGitDir is git's own test, by which a folder of any name can be a repository.
func (s signs) isGitDir() bool {
	return s&hasHead != 0 && (s&hasCommonDir != 0 || s&(hasObjects|hasRefs) == hasObjects|hasRefs)
}
