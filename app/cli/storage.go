package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

const savedImageHolds = "It holds what was installed or written outside the home folder, a key that was put there included.\n" +
	"It leaves out the home folder with its logins and history, shared folders, copies, --env values and keys' placeholders."

func (c *cli) storageCommands() []*cobra.Command {
	list := &cobra.Command{Use: "storage", Short: "List sandboxes, images and checkpoints with their sizes", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			storage, err := c.Storage(cmd.Context(), endpoint())
			if err != nil {
				return err
			}
			err = printList(c, storage.Items, "Paddock keeps nothing.", []string{"ID", "KIND", "NAME", "SIZE", "ABOUT"}, func(it api.Stored) []string {
				return []string{it.ID, string(it.Kind), it.Name, quantity.Size(it.Size), strings.TrimSpace(strings.TrimSuffix(it.Detail, ".") + ". " + it.Kept)}
			})
			noteProblems(storage.Problems)
			return err
		}}
	list.AddCommand(c.removeStoredCommand())
	return []*cobra.Command{list, c.saveCommand(), c.cleanCommand()}
}

func noteProblems(problems []api.Error) {
	for _, problem := range problems {
		note("%s", visible.Text(problem.Error()))
	}
}

func (c *cli) removeStoredCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rm ID|NAME", Short: "Remove an image, a folder's checkpoints or anything else that nothing uses", Args: cobra.ExactArgs(1)}
	request, yes := api.RemoveStored{Endpoint: endpoint()}, yesFlag(cmd)
	forceFlag(cmd, &request.Force)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		it, err := c.findStored(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if it.Kept == "" && !*yes {
			if err := agreeToRemove(cmd.Context(), "Remove "+describeStored(it)+"?"); err != nil {
				return err
			}
		}
		request.ID = it.ID
		if err := c.RemoveStored(cmd.Context(), request); err != nil {
			return err
		}
		return c.report(it, "Removed %s", describeStored(it))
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

func (c *cli) findStored(ctx context.Context, name string) (api.Stored, error) {
	storage, err := c.Storage(ctx, endpoint())
	if err != nil {
		return api.Stored{}, err
	}
	folder, _ := parseFolder(name) // it may be no folder at all
	found := slices.DeleteFunc(storage.Items, func(it api.Stored) bool { return it.ID != name && it.Name != name && it.Name != folder.Path })
	switch len(found) {
	case 0:
		return api.Stored{}, api.Errorf(api.CodeNotFound, "Paddock keeps nothing named %.200q.", name).Then("List what there is with `paddock storage`.")
	case 1:
		return found[0], nil
	}
	return api.Stored{}, api.Errorf(api.CodeConflict, "%d things are named %.200q.", len(found), name).Then("Give the id that `paddock storage` shows.")
}

func (c *cli) saveCommand() *cobra.Command {
	const short = "Save a sandbox as an image for new ones"
	cmd := &cobra.Command{Use: "save NAME [IMAGE]", Short: short, Long: short + ", by default under its own name.\n" + savedImageHolds,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: c.completeName}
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
		note(savedImageHolds)
		return c.report(saved, "Saved. Start from it with `paddock create NAME --image %s`.", saved.Name)
	}
	return cmd
}
