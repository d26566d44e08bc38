// Package cachedir tells the folders that tools keep their caches in.
package cachedir

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// A folder is a cache if it has Python's name for one, or if its tag file starts with the signature of the
// Cache Directory Tagging Specification.
const (
	Python    = "__pycache__"
	TagFile   = "CACHEDIR.TAG"
	Signature = "Signature: 8a477f597d28d172789f06886806bc55"
)

// IsTag reports whether that is the content of a tag file.
func IsTag(content io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(content, int64(len(Signature))))
	return string(start) == Signature
}

// Is reports whether the folder at a path is a cache.
func Is(folder string) bool {
	if filepath.Base(folder) == Python {
		return true
	}
	name := filepath.Join(folder, TagFile)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	tag, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer tag.Close()
	return IsTag(tag)
}
