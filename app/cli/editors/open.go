package editors

import (
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/prompt"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/editor"
)

// openCommand starts the editor itself, since the service may have another PATH and no display.
func openCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "open NAME [--editor EDITOR]", Short: "Open a sandbox in an editor, over SSH", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
	}
	id := cmd.Flags().String("editor", "", "`EDITOR` is one of "+strings.Join(editor.IDs(), ", ")+"; by default the first that is installed")
	_ = cmd.RegisterFlagCompletionFunc("editor", cobra.FixedCompletions(editor.IDs(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	yes := flags.Yes(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		files, err := sshFiles(c)
		if err != nil {
			return err
		}
		sandbox, err := c.Wake(ctx, args[0]) // here a failure can be read, and no editor times out
		if err != nil {
			return err
		}
		state, err := c.WholeState(ctx)
		if err != nil {
			return err
		}
		opened, err := prompt.OnceAgreed(ctx, c.In, *yes, func(agreed bool) (api.OpenedEditor, error) {
			return editor.Open(files, state, sandbox, *id, agreed)
		})
		if err != nil {
			return err
		}
		return c.Out.Result(opened, "Opened %s in %s.", opened.Host, opened.Editor.Title)
	}
	return cmd
}
