// Package gitpointer parses the small files in which git names another folder.
// It is apart from git/repo because the guest needs it too. Callers read the file and resolve the path, each within its own bounds.
package gitpointer

import "strings"

// GitDir returns the path in a .git file. If git would refuse the file, it returns the whole text and false.
func GitDir(content string) (path string, ok bool) {
	path, ok = strings.CutPrefix(Path(content), "gitdir: ")
	return path, ok && path != ""
}

// Path returns the path in a file that holds nothing else, such as commondir. As for git, spaces are part of it.
func Path(content string) string { return strings.TrimRight(content, "\r\n") }
