package checkpoint

import (
	"io"
	"path/filepath"
)

// A folder is a cache if its tag file starts with this signature, by the Cache Directory Tagging Specification.
const (
	cacheTagFile = "CACHEDIR.TAG"
	cacheTag     = "Signature: 8a477f597d28d172789f06886806bc55"
	pythonCache  = "__pycache__"
)

// needsNoCopy reports whether a folder may be left out: the sandbox has its own in its place, or it is a tool's cache.
// One whose files are held already is no cache, or a tag would be all that it takes to end their protection.
func (s *scanner) needsNoCopy(at *level, n *node) bool {
	wasHeld := n.Kind == Dir && n.Size > 0
	if !s.filter.isPrivate(at.prefix+n.name) && (wasHeld || !at.isCache(n.name)) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.indexes.Tracks(filepath.Join(s.folder.Path, filepath.FromSlash(at.prefix+n.name)))
}

func (d dir) isCache(name string) bool {
	if name == pythonCache {
		return true
	}
	inner, err := d.enter(name)
	if err != nil {
		return false
	}
	defer inner.close()
	if found, err := inner.stat(cacheTagFile); err != nil || found.kind != File {
		return false
	}
	file, err := inner.open(cacheTagFile)
	if err != nil {
		return false
	}
	defer file.close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(cacheTag))))
	return string(start) == cacheTag
}
