package checkpoint

import (
	"path/filepath"

	"paddock/backend/internal/cachedir"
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
	if name == cachedir.Python {
		return true
	}
	inner, err := d.enter(name)
	if err != nil {
		return false
	}
	defer inner.close()
	if found, err := inner.stat(cachedir.TagFile); err != nil || found.kind != File {
		return false
	}
	file, err := inner.open(cachedir.TagFile)
	if err != nil {
		return false
	}
	defer file.close()
	return cachedir.IsTag(file)
}
