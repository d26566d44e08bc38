package files

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func filesLsCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{
		Use: "ls NAME [PATH]", Short: "List a folder in a sandbox; by default its working directory",
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			listing, err := c.Files(cmd.Context(), args[0], append(args, "")[1])
			if err != nil {
				return err
			}
			if listing.Truncated {
				c.Out.Note("Only %d of its entries are listed.", api.MaxListed)
			}
			header := []string{"SIZE", "MODIFIED", "NAME"}
			return output.List(c.Out, listing.Entries, "The folder is empty.", header, func(entry api.FileEntry) []string {
				size, name := "-", entry.Name
				switch entry.Kind {
				case api.PlainFile:
					size = quantity.Size(entry.Size)
				case api.FolderFile:
					name += "/"
				}
				if entry.Link != "" {
					name += " -> " + entry.Link
				}
				return []string{size, entry.Modified.Local().Format("2006-01-02 15:04"), name}
			})
		},
	}
}

// copied is the result of a put or a get.
type copied struct {
	Path    string   `json:"path"`
	Files   int      `json:"files"`
	Bytes   int64    `json:"bytes"`
	Skipped []string `json:"skipped"`
}

func reportCopied(out *output.Printer, result copied) error {
	result.Skipped = append([]string{}, result.Skipped...)
	return out.Result(result, "Copied %s (%s) to %s.", output.Counted(result.Files, "file"), quantity.Size(result.Bytes),
		visible.Text(result.Path))
}

func (r *copied) skip(out *output.Printer, path, why string) {
	r.Skipped = append(r.Skipped, path)
	out.Note("Left out %s: %s.", visible.Text(path), why)
}

func takenError(path string) error {
	return api.Errorf(api.CodeConflict, "%s exists already.", path).Then("Add --force to replace it, or choose another name.")
}
