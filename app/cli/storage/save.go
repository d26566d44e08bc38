package storage

import (
	"cmp"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

const savedImageHolds = "It holds what was installed or written outside the home folder, a key that was put there included.\n" +
	"It leaves out the home folder with its logins and history, shared folders, copies, --env values and keys' placeholders."

func saveCommand(c *session.Session) *cobra.Command {
	const short = "Save a sandbox as an image for new ones"
	cmd := &cobra.Command{Use: "save NAME [IMAGE]", Short: short, Long: short + ", by default under its own name.\n" + savedImageHolds,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: c.CompleteSandbox}
	var request api.SaveImage
	cmd.Flags().BoolVar(&request.Replace, "replace", false, "in place of a saved image of that name")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Name = cmp.Or(args[len(args)-1], args[0])
		saved, err := c.SaveImage(cmd.Context(), args[0], request)
		if api.HasCode(err, api.CodeUnconfirmed) {
			err = api.AsError(err).Then("Choose another name, or add --replace.")
		}
		if err != nil {
			return err
		}
		c.Out.Note(savedImageHolds)
		return c.Out.Result(saved, "Saved. Start from it with `paddock create NAME --image %s`.", saved.Name)
	}
	return cmd
}
