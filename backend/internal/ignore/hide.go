package ignore

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Hidden reports whether a glob hides a path, or a folder above it. The path is
// relative to its share, with slashes. A glob with no slash matches at any depth.
func Hidden(globs []string, relative string) bool {
	for ; len(globs) > 0 && relative != "." && relative != "/"; relative = path.Dir(relative) {
		for _, glob := range globs {
			subject := relative
			if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
				subject = path.Base(relative)
			}
			if doublestar.MatchUnvalidated(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"), subject) {
				return true
			}
		}
	}
	return false
}
