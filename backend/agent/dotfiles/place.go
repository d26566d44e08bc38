package dotfiles

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"time"

	"paddock/backend/api"
)

// Disk is a sandbox's file system.
type Disk interface {
	Read(ctx context.Context, path string, limit int64) (content io.ReadCloser, size int64, err error)
	Write(ctx context.Context, upload api.FileUpload, content io.Reader) error
	MakeFolder(ctx context.Context, path string) error
}

// Place puts a set-up into a sandbox's home. A file that it changes is first copied to a folder there, so nothing is lost.
func Place(ctx context.Context, disk Disk, home string, set api.Dotfiles) (api.Dotfiles, error) {
	if err := check(set.Files); err != nil {
		return api.Dotfiles{}, err
	}
	placed := api.Dotfiles{Files: []api.Dotfile{}, Omitted: append([]api.OmittedDotfile{}, set.Omitted...)}
	backup := path.Join(home, ".paddock-replaced", time.Now().UTC().Format("2006-01-02T15.04.05.000"))
	for _, file := range set.Files {
		omit := func(reason string) {
			placed.Omitted = append(placed.Omitted, api.OmittedDotfile{Kind: file.Kind, Path: file.Path, Reason: reason})
		}
		old, err := readOld(ctx, disk, path.Join(home, file.Path))
		exists := err == nil
		switch {
		case api.HasCode(err, api.CodeInvalid) || api.HasCode(err, api.CodeForbidden):
			omit("In the sandbox: " + api.AsError(err).Message)
			continue
		case err != nil && !api.HasCode(err, api.CodeNotFound):
			return api.Dotfiles{}, err
		case len(old) > api.MaxDotfile:
			omit(fmt.Sprintf("The sandbox has one of over %d MB.", api.MaxDotfile>>20))
			continue
		case exists && file.Kind == api.AgentSettings:
			if file.Content, err = merge(file.Path, old, file.Content); err != nil {
				omit("The sandbox has one that is not valid. Fix or delete that.")
				continue
			}
		}
		if !exists || !bytes.Equal(old, file.Content) {
			if exists {
				if err := write(ctx, disk, backup, api.Dotfile{Path: file.Path, Content: old}); err != nil {
					return api.Dotfiles{}, err
				}
				placed.Backup = backup
			}
			if err := write(ctx, disk, home, file); err != nil {
				return api.Dotfiles{}, err
			}
		}
		placed.Files = append(placed.Files, file)
	}
	return Listed(placed), nil
}

func check(files []api.Dotfile) error {
	total := 0
	for _, file := range files {
		if !inHome(file.Path) {
			return api.Errorf(api.CodeInvalid, "%.200q is not a path in the home.", file.Path).Then("Write one like .claude/CLAUDE.md.")
		}
		if total += len(file.Content); total > api.MaxDotfileBytes || len(files) > api.MaxDotfiles {
			return api.Errorf(api.CodeTooLarge, "A set-up holds up to %d files and %d MB.", api.MaxDotfiles, api.MaxDotfileBytes>>20).
				Then("Share a folder for the rest.")
		}
	}
	return nil
}

func readOld(ctx context.Context, disk Disk, file string) ([]byte, error) {
	content, _, err := disk.Read(ctx, file, api.MaxDotfile+1)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

func write(ctx context.Context, disk Disk, folder string, file api.Dotfile) error {
	upload := api.FileUpload{Path: path.Join(folder, file.Path), Size: int64(len(file.Content)), Replace: true, Executable: file.Executable}
	if err := disk.MakeFolder(ctx, path.Dir(upload.Path)); err != nil {
		return err
	}
	return disk.Write(ctx, upload, bytes.NewReader(file.Content))
}
