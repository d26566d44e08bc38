package projectsetup

import (
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func initCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: "init [FOLDER]", Short: "Write a project's paddock.toml, from what is found there", Args: cobra.MaximumNArgs(1)}
	flags.OnServer(c, cmd)
	var request api.InitProject
	from := cmd.Flags().String("from", "", "take the set-up, caps, rules, hosts, hidden files and variables of the sandbox `NAME`")
	_ = cmd.RegisterFlagCompletionFunc("from", c.CompleteSandbox) // the flag exists
	cmd.Flags().BoolVarP(&request.Force, "force", "f", false, "replace one that is there")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folders, err := patharg.ToShare(c, []string{append(args, ".")[0]})
		if err != nil {
			return err
		}
		if request.Path = folders[0].Path; c.Given("from") {
			settings, err := c.ProjectSettings(cmd.Context(), *from)
			if err != nil {
				return err
			}
			request.Settings = &settings
		}
		written, err := holder(c, c.OnServer).InitProject(cmd.Context(), request)
		if err != nil {
			return err
		}
		if !c.Out.JSON {
			for line := range strings.Lines(written.Content) {
				c.Out.Note("  %s", visible.Text(strings.TrimSuffix(line, "\n")))
			}
		}
		return c.Out.Result(written, "Wrote %s. Read it, and commit it.", visible.Text(written.Path))
	}
	return cmd
}
