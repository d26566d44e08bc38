package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/folder/browse"
	"paddock/backend/folder/share"
)

func filesGetCommand(c *session.Session) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:     "get NAME PATH [DESTINATION]",
		Short:   "Copy a file or a folder out of a sandbox; by default into this folder, and with - to standard output",
		Example: "  paddock files get shop /tmp/report.pdf\n  paddock files get shop dist ~/Desktop",
		Args:    cobra.RangeArgs(2, 3), ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			destination := append(args, ".")[2]
			if destination == "-" {
				if terminal.Is(c.Out.Stdout) {
					return exit.Usagef("a file could steer the terminal; pipe it into a program such as less")
				}
				return c.Download(cmd.Context(), args[0], args[1], c.Out.Stdout)
			}
			result, err := getPath(cmd.Context(), c, args[0], args[1], share.Expand(destination), force)
			if err != nil {
				return localError(err)
			}
			return reportCopied(c.Out, result)
		},
	}
	command.Flags().BoolVarP(&force, "force", "f", false, "replace files that exist")
	return command
}

func getPath(ctx context.Context, c *session.Session, name, inside, destination string, force bool) (result copied, err error) {
	list := func(ctx context.Context, path string) (api.FileListing, error) { return c.Files(ctx, name, path) }
	top, err := list(ctx, inside)
	if err != nil {
		return result, err
	}
	all := []browse.Found{{FileEntry: api.FileEntry{Kind: api.FolderFile}}}
	if top.Single {
		all[0] = browse.Found{FileEntry: top.Entries[0], Path: inside}
	} else {
		under, err := browse.Walk(ctx, list, top)
		if err != nil {
			return result, err
		}
		all = append(all, under...)
	}
	if result.Path, err = getTarget(inside, destination); err != nil {
		return result, err
	}
	if _, err := os.Lstat(result.Path); err == nil && !force {
		return result, takenError(result.Path)
	}
	root, err := os.OpenRoot(filepath.Dir(result.Path))
	if err != nil {
		return result, err
	}
	defer root.Close()
	for _, found := range all {
		local := filepath.Join(filepath.Base(result.Path), filepath.FromSlash(found.Relative))
		switch {
		case found.Skipped != "":
			result.skip(c.Out, found.Path, found.Skipped)
		case !filepath.IsLocal(local):
			result.skip(c.Out, found.Path, "this computer has no such names")
		case found.Kind == api.FolderFile:
			err = makeRealFolder(root, local)
		default:
			err = getFile(ctx, c, name, found, root, local, force)
			result.Files, result.Bytes = result.Files+1, result.Bytes+found.Size
		}
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

// getTarget takes the name from what the person typed, never from the sandbox.
func getTarget(inside, destination string) (string, error) {
	if strings.HasSuffix(filepath.ToSlash(destination), "/") {
		if err := os.MkdirAll(destination, 0o777); err != nil {
			return "", err
		}
	}
	if info, err := os.Stat(destination); err == nil && info.IsDir() {
		base := path.Base(inside)
		if base == "." || base == "~" || !filepath.IsLocal(base) || filepath.Base(base) != base {
			return "", exit.Usagef("%q gives the copy no name; add a destination that does not exist yet", inside)
		}
		destination = filepath.Join(destination, base)
	}
	return filepath.Abs(destination)
}

// makeRealFolder refuses a symlink in the folder's place, which an agent may have put there.
func makeRealFolder(root *os.Root, name string) error {
	err := root.Mkdir(name, 0o777)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := root.Lstat(name); err != nil || !info.IsDir() {
		return api.Errorf(api.CodeConflict, "%s is a file or a link, where a folder is to go.", filepath.Join(root.Name(), name)).
			Then("Choose another destination.")
	}
	return nil
}

func getFile(ctx context.Context, c *session.Session, name string, found browse.Found, root *os.Root, local string, force bool) error {
	err := browse.Save(root, local, found.Mode(), force, func(to io.Writer) error { return c.Download(ctx, name, found.Path, to) })
	if errors.Is(err, fs.ErrExist) && !force {
		return takenError(filepath.Join(root.Name(), local))
	}
	return err
}
