package storage

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func storageCommand(c *session.Session) *cobra.Command {
	list := &cobra.Command{Use: "storage", Short: "List what Paddock keeps on disk, with sizes", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			storage, err := c.Storage(cmd.Context(), c.Endpoint())
			if err != nil {
				return err
			}
			header := []string{"ID", "KIND", "NAME", "SIZE", "ABOUT"}
			err = output.List(c.Out, storage.Items, "Paddock keeps nothing.", header, func(it api.Stored) []string {
				return []string{it.ID, string(it.Kind), it.Name, quantity.Size(it.Size),
					strings.TrimSpace(strings.TrimSuffix(it.Detail, ".") + ". " + it.Kept)}
			})
			noteProblems(c.Out, storage.Problems)
			return err
		}}
	list.AddCommand(removeStoredCommand(c), saveWorkspaceCommand(c))
	return list
}

func noteProblems(out *output.Printer, problems []api.Error) {
	for _, problem := range problems {
		out.Note("%s", visible.Text(problem.Error()))
	}
}

func removeStoredCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "rm ID|NAME", Short: "Remove an image, a workspace, checkpoints or anything else that nothing uses", Args: cobra.ExactArgs(1),
	}
	request, yes := api.RemoveStored{Endpoint: c.Endpoint()}, flags.Yes(cmd)
	flags.Force(cmd, &request.Force)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		it, err := findStored(cmd.Context(), c, args[0])
		if err != nil {
			return err
		}
		if it.Kept == "" && !*yes {
			if err := c.In.AgreeToRemove(cmd.Context(), "Remove "+describeStored(it)+"?"); err != nil {
				return err
			}
		}
		request.ID = it.ID
		if err := c.RemoveStored(cmd.Context(), request); err != nil {
			return err
		}
		return c.Out.Result(it, "Removed %s", describeStored(it))
	}
	return cmd
}

func describeStored(it api.Stored) string {
	what := string(it.Kind)
	if it.Kind == api.StoredCheckpoints {
		what += " of"
	}
	return visible.Text("the " + what + " " + it.Name + " (" + quantity.Size(it.Size) + ")")
}

func findStored(ctx context.Context, c *session.Session, name string) (api.Stored, error) {
	storage, err := c.Storage(ctx, c.Endpoint())
	if err != nil {
		return api.Stored{}, err
	}
	folder, _ := patharg.Folder(name) // it may be no folder at all
	found := slices.DeleteFunc(storage.Items, func(it api.Stored) bool { return it.ID != name && it.Name != name && it.Name != folder.Path })
	switch len(found) {
	case 0:
		return api.Stored{}, api.Errorf(api.CodeNotFound, "Paddock keeps nothing named %.200q.", name).
			Then("List what there is with `paddock storage`.")
	case 1:
		return found[0], nil
	}
	return api.Stored{}, api.Errorf(api.CodeConflict, "%d things are named %.200q.", len(found), name).
		Then("Give the id that `paddock storage` shows.")
}
