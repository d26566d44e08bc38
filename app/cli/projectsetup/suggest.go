package projectsetup

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/backend/text/visible"
)

func suggestCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "suggest [FOLDER]", Short: "List the commands and images that a folder's files hint at; runs nothing", Args: cobra.MaximumNArgs(1),
	}
	flags.OnServer(c, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folders, err := patharg.ToShare(c, []string{append(args, ".")[0]})
		if err != nil {
			return err
		}
		found, err := holder(c, c.OnServer).SuggestSetup(cmd.Context(), folders[0].Path)
		if err != nil {
			return err
		}
		if c.Out.JSON {
			return c.Out.PrintJSON(found)
		}
		var rows [][]string
		for _, it := range found.Commands {
			rows = append(rows, []string{it.File, "--setup " + shellWord(it.Command)})
		}
		for _, it := range found.Images {
			rows = append(rows, []string{it.File, "--image " + it.Image})
		}
		for _, it := range found.Toolchains {
			wanted := strings.TrimSpace(it.Title + " " + it.Pin)
			c.Out.Note("%s", visible.Text(cmp.Or(it.Problem, it.File+" calls for "+wanted+", which a new sandbox gets.")))
		}
		for _, it := range found.Devcontainers {
			if it.Dockerfile != "" {
				rows = append(rows, []string{it.Dockerfile, "--trust"})
			}
			if it.Unused != nil {
				c.Out.Note("Of %s, Paddock does not use %s.", visible.Text(it.File), visible.Text(strings.Join(it.Unused, ", ")))
			}
		}
		for _, it := range found.PassedOver {
			c.Out.Note("Passed over %s. %s", visible.Text(it.File), visible.Text(it.Reason))
		}
		header := []string{"FROM", "FLAG"}
		return output.List(c.Out, rows, "Nothing in this folder suggests a set-up.", header, func(row []string) []string { return row })
	}
	return cmd
}

// shellWord quotes text for a POSIX shell, on one line. Text of several lines needs bash or zsh.
func shellWord(text string) string {
	if strings.ContainsAny(text, "\n\t") {
		return "$'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\t", `\t`).Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
