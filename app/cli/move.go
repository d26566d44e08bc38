package main

import (
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/text/visible"
)

// withMove adds --move to the share command.
func (c *cli) withMove(cmd *cobra.Command) *cobra.Command {
	moves := cmd.Flags().Bool("move", false, "the two folders are OLD and NEW: give one that you have moved its new path")
	cmd.Example = "  paddock share shop ~/notes:ro\n  paddock share shop --move ~/code/shop ~/work/shop"
	add := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*moves {
			return add(cmd, args)
		}
		move, err := c.parseMove(args[1:])
		if err != nil {
			return err
		}
		yes, _ := cmd.Flags().GetBool("yes") // folderCommand defines it
		sandbox, err := onceAgreed(cmd.Context(), yes, func(confirmed bool) (api.Sandbox, error) {
			move.Confirmed = confirmed
			return c.MoveFolder(cmd.Context(), args[0], move)
		})
		if err != nil {
			return err
		}
		if !c.json && sandbox.State == api.Stopped {
			defer note("%s", api.AimHints("It is stopped. Start it with `paddock start "+sandbox.Name+"`.", sandbox.Location))
		}
		return c.report(sandbox, "%s shares %s", sandbox.Name, visible.Text(describeFolders(sandbox)))
	}
	return cmd
}

func (c *cli) parseMove(paths []string) (move api.MoveFolder, err error) {
	switch {
	case len(paths) != 2 || paths[0] == "" || paths[1] == "":
		return move, usageError("--move takes two folders: the old path and the new")
	case c.onServer && !c.isRemote():
		return move, usageError("--on-server needs --remote")
	case c.onServer:
		return api.MoveFolder{From: path.Clean(paths[0]), To: path.Clean(paths[1]), OnServer: true}, nil
	}
	if move.From, err = filepath.Abs(share.Expand(paths[0])); err == nil {
		move.To, err = filepath.Abs(share.Expand(paths[1]))
	}
	return move, err
}
