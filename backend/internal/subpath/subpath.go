// Package subpath tells by their names alone whether one path lies in another.
package subpath

import (
	"os"
	"strings"
)

// Within reports whether path is folder or lies below it. Both must be clean, and no link is followed.
func Within(folder, path string) bool {
	rest, found := strings.CutPrefix(path, folder)
	isRoot := folder != "" && os.IsPathSeparator(folder[len(folder)-1])
	return found && (rest == "" || isRoot || os.IsPathSeparator(rest[0]))
}
