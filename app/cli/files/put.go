package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/folder/share"
)

func filesPutCommand(c *session.Session) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use: "put NAME SOURCE [PATH]", Short: "Copy a file or a folder into a sandbox; by default into its working directory",
		Example: "  paddock files put shop data.csv\n  paddock files put shop fixtures /tmp/", Args: cobra.RangeArgs(2, 3),
		ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := putPath(cmd.Context(), c, args[0], share.Expand(args[1]), append(args, "")[2], force)
			if err != nil {
				return err
			}
			return reportCopied(c.Out, result)
		},
	}
	command.Flags().BoolVarP(&force, "force", "f", false, "replace files that exist")
	return command
}

func putPath(ctx context.Context, c *session.Session, name, source, target string, force bool) (result copied, err error) {
	absolute, _ := filepath.Abs(source) // if it fails, so does the next step
	if source, err = filepath.EvalSymlinks(source); err != nil {
		return result, localError(err)
	}
	if result.Path, err = putTarget(ctx, c, name, filepath.Base(absolute), target, force); err != nil {
		return result, err
	}
	err = filepath.WalkDir(source, func(local string, entry fs.DirEntry, err error) error {
		if err != nil {
			return localError(err)
		}
		relative, _ := filepath.Rel(source, local)
		inside := path.Join(result.Path, filepath.ToSlash(relative))
		switch {
		case !utf8.ValidString(inside):
			if result.skip(c.Out, local, "its name is not UTF-8"); entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
			return c.MakeFolder(ctx, name, inside)
		case client.CanUpload(entry):
			size, err := putFile(ctx, c, name, local, inside, force)
			result.Files, result.Bytes = result.Files+1, result.Bytes+size
			return err
		case local == source:
			return api.Errorf(api.CodeInvalid, "%s is no ordinary file.", local).Then("Stream it with `paddock exec -i`.")
		default:
			result.skip(c.Out, local, "it is a link, or no ordinary file")
		}
		return nil
	})
	return result, err
}

// putTarget is as cp has it: into a folder that exists or ends in a slash, and else under that name.
func putTarget(ctx context.Context, c *session.Session, name, base, target string, force bool) (string, error) {
	if strings.HasSuffix(target, "/") {
		if err := c.MakeFolder(ctx, name, target); err != nil {
			return "", err
		}
	}
	listing, err := c.Files(ctx, name, target)
	taken := err == nil
	switch {
	case taken && !listing.Single:
		target = path.Join(listing.Path, base)
		taken = slices.ContainsFunc(listing.Entries, func(entry api.FileEntry) bool { return entry.Name == base })
	case err != nil && (target == "" || !api.HasCode(err, api.CodeNotFound)):
		return "", err
	}
	if taken && !force {
		return "", takenError(target)
	}
	return target, nil
}

func putFile(ctx context.Context, c *session.Session, name, local, inside string, force bool) (int64, error) {
	file, err := os.Open(local)
	if err != nil {
		return 0, localError(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, localError(err)
	}
	upload := api.FileUpload{Path: inside, Size: info.Size(), Replace: force, Executable: info.Mode()&0o100 != 0}
	return upload.Size, c.Upload(ctx, name, upload, file)
}

// localError words a failure of this computer's file system, and leaves any other as it is.
func localError(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return api.Errorf(api.CodeInvalid, "%s cannot be used on this computer: %v.", failure.Path, failure.Err).
			Then("Check the path, its permissions and the free space.")
	}
	return err
}
