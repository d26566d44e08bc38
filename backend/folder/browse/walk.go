package browse

import (
	"archive/zip"
	"context"
	"io"
	"io/fs"
	"path"
	"strings"

	"paddock/backend/api"
)

// maxWalked is how many entries a folder may hold, at any depth, to be copied out.
const maxWalked = 200_000

// Lister lists the folders of one sandbox.
type Lister func(ctx context.Context, path string) (api.FileListing, error)

// Found is an entry under a folder that is being copied out.
type Found struct {
	api.FileEntry
	// Path is inside the sandbox, and Relative is from the top of the walk.
	Path, Relative string
	// Skipped says why it is left out, if it is.
	Skipped string
}

// Walk lists all that lies under a folder, each folder before its entries. It does
// so before anything is copied, so that a folder over the limit is refused whole.
func Walk(ctx context.Context, list Lister, top api.FileListing) (all []Found, err error) {
	var walk func(listing api.FileListing, dir, relative string) error
	walk = func(listing api.FileListing, dir, relative string) error {
		if listing.Truncated || len(all)+len(listing.Entries) > maxWalked {
			return api.Errorf(api.CodeTooLarge, "%s holds too much: the limit is %d entries in one folder, and %d in all.",
				top.Path, api.MaxListed, maxWalked).
				Then("Pack it with `tar` in the sandbox, and copy that.")
		}
		for _, entry := range listing.Entries {
			found := Found{FileEntry: entry, Path: path.Join(dir, entry.Name), Relative: path.Join(relative, entry.Name), Skipped: objection(entry)}
			if all = append(all, found); found.Skipped != "" || entry.Kind != api.FolderFile {
				continue
			}
			inner, err := list(ctx, found.Path)
			if err == nil {
				err = walk(inner, found.Path, found.Relative)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	err = walk(top, top.Path, "")
	return all, err
}

// Omitted lists what a walk leaves out.
func Omitted(all []Found) (omitted []api.OmittedFile) {
	for _, found := range all {
		if found.Skipped != "" {
			omitted = append(omitted, api.OmittedFile{Path: found.Relative, Reason: found.Skipped})
		}
	}
	return omitted
}

func objection(entry api.FileEntry) string {
	switch {
	case entry.Link != "":
		return "it is a link"
	case entry.Kind != api.PlainFile && entry.Kind != api.FolderFile:
		return "it is no ordinary file, or its name is not UTF-8"
	case !isOneName(entry.Name) || strings.Contains(entry.Name, `\`):
		return "its name would be read as a path"
	case strings.EqualFold(strings.TrimRight(entry.Name, ". "), ".git") || strings.EqualFold(entry.Name, "git~1"):
		return "git would run its hooks and settings on this computer"
	}
	return ""
}

// Mode is the mode that a copy of the entry gets.
func (f Found) Mode() fs.FileMode {
	if f.Kind == api.FolderFile {
		return fs.ModeDir | 0o755
	}
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// Zip writes what a walk found as an archive.
func (r Remote) Zip(ctx context.Context, all []Found, to io.Writer) error {
	archive := zip.NewWriter(to)
	for _, found := range all {
		if found.Skipped != "" {
			continue
		}
		if err := r.pack(ctx, archive, found); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (r Remote) pack(ctx context.Context, archive *zip.Writer, found Found) error {
	header := &zip.FileHeader{Name: found.Relative, Method: zip.Deflate, Modified: found.Modified}
	if header.SetMode(found.Mode()); found.Kind == api.FolderFile {
		header.Name += "/"
	}
	packed, err := archive.CreateHeader(header)
	if err != nil || found.Kind == api.FolderFile {
		return err
	}
	content, _, err := r.Read(ctx, found.Path, 0)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(packed, content)
	return err
}
