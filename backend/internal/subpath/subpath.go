// Package subpath tells by their names alone whether one path lies in another.
// The folder always comes first. Paths must be clean, though a folder may end in a separator. No link is followed.
package subpath

import (
	"runtime"
	"strings"
)

// Style is a way of writing paths.
type Style int

const (
	// Slash is the style of Unix, of paths inside a sandbox, and of relative paths in checkpoints and the API.
	Slash Style = iota
	// Windows takes either separator, and ignores case.
	Windows
)

// Within is [Style.Within] for this computer's paths.
func Within(folder, path string) bool { return native().Within(folder, path) }

// Cut is [Style.Cut] for this computer's paths.
func Cut(folder, path string) (relative string, within bool) { return native().Cut(folder, path) }

func native() Style {
	if runtime.GOOS == "windows" {
		return Windows
	}
	return Slash
}

// Within reports whether path is folder or lies below it.
func (s Style) Within(folder, path string) bool {
	_, within := s.Cut(folder, path)
	return within
}

// Cut also returns the way from folder to path, with slashes. That is empty for the folder itself.
func (s Style) Cut(folder, path string) (relative string, within bool) {
	if folder == "" || path == "" {
		return "", folder == path
	}
	if s == Windows {
		folder, path = strings.ReplaceAll(folder, `\`, "/"), strings.ReplaceAll(path, `\`, "/")
	}
	folder = strings.TrimSuffix(folder, "/")
	if len(path) < len(folder) {
		return "", false
	}
	start, rest := path[:len(folder)], path[len(folder):]
	same := start == folder || s == Windows && strings.EqualFold(start, folder)
	if !same || rest != "" && rest[0] != '/' {
		return "", false
	}
	return strings.TrimPrefix(rest, "/"), true
}
