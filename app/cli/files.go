package main

import (
	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func (c *cli) fileCommands() []*cobra.Command {
	return []*cobra.Command{parent("files", "List a sandbox's files, and copy them in and out", c.filesLsCommand(), c.filesPutCommand(), c.filesGetCommand())}
}

func (c *cli) filesLsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ls NAME [PATH]", Short: "List a folder in a sandbox; by default its working directory",
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: c.completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			listing, err := c.Files(cmd.Context(), args[0], append(args, "")[1])
			if err != nil {
				return err
			}
			if listing.Truncated {
				note("Only %d of its entries are listed.", api.MaxListed)
			}
			return printList(c, listing.Entries, "The folder is empty.", []string{"SIZE", "MODIFIED", "NAME"}, func(entry api.FileEntry) []string {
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

func (c *cli) reportCopied(result copied) error {
	result.Skipped = append([]string{}, result.Skipped...)
	return c.report(result, "Copied %s (%s) to %s.", counted(result.Files, "file"), quantity.Size(result.Bytes), visible.Text(result.Path))
}

func (r *copied) skip(path, why string) {
	r.Skipped = append(r.Skipped, path)
	note("Left out %s: %s.", visible.Text(path), why)
}

func takenError(path string) error {
	return api.Errorf(api.CodeConflict, "%s exists already.", path).Then("Add --force to replace it, or choose another name.")
}
