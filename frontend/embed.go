// Package frontend embeds the built web app, for the window and for browsers.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Files returns the built app. In a fresh clone it has no index.html until
// make has run.
func Files() fs.FS {
	files, err := fs.Sub(dist, "dist")
	if err != nil {
		panic(err) // fs.Sub fails only on a malformed name
	}
	return files
}
