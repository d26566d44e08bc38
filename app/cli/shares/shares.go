package shares

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/sandboxes"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func shareCommand(c *session.Session) *cobra.Command {
	return folderCommand(c, "share NAME FOLDER[:rw|:ro|:copy]...", "Add a folder to a sandbox, or give one another mode",
		func(request *api.ChangeShares, args []string) (err error) {
			request.Share, err = patharg.ToShare(c, args)
			return err
		})
}

func unshareCommand(c *session.Session) *cobra.Command {
	return folderCommand(c, "unshare NAME FOLDER...", "Take a folder out of a sandbox; it stays on this computer",
		func(request *api.ChangeShares, args []string) (err error) {
			request.Unshare, err = pathsToUnshare(args, c.OnServer)
			return err
		})
}

// pathsToUnshare reads folders that need not exist any more.
func pathsToUnshare(args []string, onServer bool) (paths []string, err error) {
	for _, arg := range args {
		path, err := patharg.Shared(arg, onServer)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func folderCommand(c *session.Session, use, short string, fill func(*api.ChangeShares, []string) error) *cobra.Command {
	var change api.ChangeShares
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.MinimumNArgs(2),
		Long: short + ".\nA running sandbox goes on. If programs use a folder that it loses, or the change takes a restart, Paddock asks first.",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return c.CompleteSandbox(cmd, args, start)
		},
	}
	yes := flags.Yes(cmd)
	flags.Force(cmd, &change.Force)
	flags.OnServer(c, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := fill(&change, args[1:]); err != nil {
			return err
		}
		sandbox, err := sandboxes.Change(cmd.Context(), c, args[0], api.ChangeSandbox{}, change, *yes)
		if err != nil {
			return err
		}
		return c.Out.Result(sandbox, "%s shares %s", sandbox.Name, visible.Text(describe.Folders(sandbox)))
	}
	return cmd
}
