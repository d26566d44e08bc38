package share

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// Walk visits all below a folder, and enters the folders for which visit returns true.
// It follows no symlink, and passes over what it cannot read.
func Walk(ctx context.Context, folder string, visit func(path string, entry fs.DirEntry) bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := folder + string(filepath.Separator) + entry.Name()
		if visit(path, entry) && entry.IsDir() && ctx.Err() == nil {
			Walk(ctx, path, visit)
		}
	}
}
