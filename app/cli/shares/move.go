package shares

import (
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/prompt"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/text/visible"
)

// withMove adds --move to the share command.
func withMove(c *session.Session, cmd *cobra.Command) *cobra.Command {
	moves := cmd.Flags().Bool("move", false, "the two folders are OLD and NEW: give one that you have moved its new path")
	cmd.Example = "  paddock share shop ~/notes:ro\n  paddock share shop --move ~/code/shop ~/work/shop"
	add := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*moves {
			return add(cmd, args)
		}
		move, err := parseMove(c, args[1:])
		if err != nil {
			return err
		}
		yes, _ := cmd.Flags().GetBool("yes") // folderCommand defines it
		sandbox, err := prompt.OnceAgreed(cmd.Context(), c.In, yes, func(confirmed bool) (api.Sandbox, error) {
			move.Confirmed = confirmed
			return c.MoveFolder(cmd.Context(), args[0], move)
		})
		if err != nil {
			return err
		}
		if !c.Out.JSON && sandbox.State == api.Stopped {
			defer c.Out.Note("%s", api.AimHints("It is stopped. Start it with `paddock start "+sandbox.Name+"`.", sandbox.Location))
		}
		return c.Out.Result(sandbox, "%s shares %s", sandbox.Name, visible.Text(describe.Folders(sandbox)))
	}
	return cmd
}

func parseMove(c *session.Session, paths []string) (move api.MoveFolder, err error) {
	switch {
	case len(paths) != 2 || paths[0] == "" || paths[1] == "":
		return move, exit.Usagef("--move takes two folders: the old path and the new")
	case c.OnServer && !c.IsRemote():
		return move, exit.Usagef("--on-server needs --remote")
	case c.OnServer:
		return api.MoveFolder{From: path.Clean(paths[0]), To: path.Clean(paths[1]), OnServer: true}, nil
	}
	if move.From, err = filepath.Abs(share.Expand(paths[0])); err == nil {
		move.To, err = filepath.Abs(share.Expand(paths[1]))
	}
	return move, err
}
