package cleanup

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/api"
)

// Archive returns what writes the unused workspace with that id as a ZIP archive. It fails rather than leave a file out.
func (c *Cleaner) Archive(ctx context.Context, id string) (func(io.Writer) error, error) {
	for _, w := range c.unusedWorkspaces() {
		if idOf(api.StoredWorkspace, w.name) != id {
			continue
		}
		// Once the download has begun, a failure can no longer be worded.
		if err := w.walk(ctx, func(string, fs.FileInfo, io.Reader) error { return nil }); err != nil {
			return nil, api.Errorf(api.CodeConflict, "Not all of the workspace %s can be read: %v.", w.name, err).
				Then("It may have been made with sudo. Copy %s as an administrator.", w.path)
		}
		return func(to io.Writer) error { return w.zip(ctx, to) }, nil
	}
	return nil, api.Errorf(api.CodeNotFound, "No unused workspace has the id %.80q.", id).Then("List what there is with `paddock storage`.")
}

func (w workspace) zip(ctx context.Context, to io.Writer) error {
	archive := zip.NewWriter(to)
	err := w.walk(ctx, func(name string, info fs.FileInfo, content io.Reader) error {
		// An unpacker on Windows would read a backslash as a step, perhaps out of its folder.
		header := &zip.FileHeader{Name: strings.ReplaceAll(name, `\`, "_"), Modified: info.ModTime(), Method: zip.Deflate}
		if header.SetMode(info.Mode() & (fs.ModeType | fs.ModePerm)); info.IsDir() {
			header.Name += "/"
		}
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(entry, content)
		}
		return err
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

// walk visits folders, files and symlinks, whose content is their target. Sockets and pipes hold nothing.
func (w workspace) walk(ctx context.Context, visit func(name string, info fs.FileInfo, content io.Reader) error) error {
	return filepath.Walk(w.path, func(path string, info fs.FileInfo, err error) error {
		if err = cmp.Or(err, ctx.Err()); err != nil || path == w.path {
			return err
		}
		name := filepath.ToSlash(path[len(w.path)+1:])
		switch {
		case info.IsDir():
			return visit(name, info, strings.NewReader(""))
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := os.Readlink(path)
			if err != nil {
				return err
			}
			return visit(name, info, strings.NewReader(target))
		case !info.Mode().IsRegular():
			return nil
		}
		file, err := os.OpenInRoot(w.path, name)
		if err != nil {
			return err
		}
		defer file.Close()
		return visit(name, info, file)
	})
}
