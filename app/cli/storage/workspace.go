package storage

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/folder/share"
	"paddock/backend/text/visible"
)

func saveWorkspaceCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "save ID|NAME [FILE]", Short: "Save a removed sandbox's workspace as a ZIP archive", Args: cobra.RangeArgs(1, 2),
		Example: "  paddock storage save default/shop ~/shop.zip",
	}
	force := cmd.Flags().BoolP("force", "f", false, "replace a file that exists")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		it, err := findStored(cmd.Context(), c, args[0])
		if err != nil {
			return err
		}
		if it.Kind != api.StoredWorkspace {
			return api.Errorf(api.CodeInvalid, "Only a workspace can be saved this way, and not %s.", describeStored(it)).
				Then("`paddock storage` lists those that removed sandboxes have left.")
		}
		file := share.Expand(cmp.Or(append(args, "")[1], "."))
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			file = filepath.Join(file, filepath.Base(path.Base(it.Name)+".zip"))
		}
		if _, err := os.Lstat(file); err == nil && !*force {
			return api.Errorf(api.CodeConflict, "%s exists already.", file).Then("Add --force to replace it, or choose another name.")
		}
		if err := client.SaveFile(file, 0o666, func(to io.Writer) error { return c.DownloadWorkspace(cmd.Context(), it.ID, to) }); err != nil {
			return err
		}
		return c.Out.Result(map[string]string{"id": it.ID, "path": file}, "Saved %s as %s. `%s storage rm %s` frees it.",
			describeStored(it), visible.Text(file), c.Paddock(), visible.Text(it.ID))
	}
	return cmd
}
