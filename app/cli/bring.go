package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

var dotfileKinds = []api.DotfileKind{api.Instructions, api.Skills, api.AgentSettings}

func kindsFlag(kinds *[]api.DotfileKind) parsedFlag {
	return parsedFlag{"KINDS", func(text string) error {
		for word := range strings.SplitSeq(strings.ToLower(text), ",") {
			switch kind := api.DotfileKind(strings.TrimSpace(word)); {
			case kind == "all":
				*kinds = slices.Clone(dotfileKinds)
			case slices.Contains(dotfileKinds, kind):
				*kinds = append(*kinds, kind)
			default:
				return fmt.Errorf("write all, or some of instructions,skills,settings")
			}
		}
		return nil
	}}
}

// bringing is the value of --bring.
type bringing []api.DotfileKind

func bringFlag(cmd *cobra.Command) *bringing {
	var kinds []api.DotfileKind
	cmd.Flags().Var(kindsFlag(&kinds), "bring", "copy in your own set-up of the agent: all, or some of instructions,skills,settings")
	return (*bringing)(&kinds)
}

// check refuses before a sandbox is made.
func (b bringing) check(id string) error {
	if len(b) > 0 && (id == "" || id == agent.Shell) {
		return usageError("--bring copies an agent's set-up, so name an agent other than the shell")
	}
	return nil
}

func (c *cli) bring(ctx context.Context, name, id string, kinds bringing) error {
	if len(kinds) == 0 {
		return nil
	}
	set, err := c.BringDotfiles(ctx, name, api.BringDotfiles{Agent: id, Kinds: kinds})
	if err != nil {
		return api.Errorf(api.AsError(err).Code, "%s is running, but your set-up is not all there. %s", name, api.AsError(err).Message).
			Then("Try again with `paddock agent bring %s`.", name)
	}
	noteOmitted(set)
	note("%s", describeBrought(name, set))
	return nil
}

func (c *cli) bringCommand() *cobra.Command {
	var request api.BringDotfiles
	cmd := &cobra.Command{
		Use: "bring NAME", Short: "Copy your instruction files, skills and settings into a sandbox",
		Long: "Copy your instruction files, skills and settings from this computer into a sandbox. Nothing is copied back, and logins and keys stay here.",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName,
	}
	cmd.Flags().Var(kindsFlag(&request.Kinds), "only", "copy only these of instructions,skills,settings")
	cmd.Flags().StringVar(&request.Agent, "agent", "", "copy the set-up of this `AGENT`, not that of the sandbox's own")
	dryRun := cmd.Flags().Bool("dry-run", false, "list what would be copied")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx := cmd.Context()
		if request.Agent == "" {
			sandbox, err := c.Sandbox(ctx, args[0])
			if err != nil {
				return err
			}
			if request.Agent = sandbox.Agent; sandbox.Agent == agent.Shell {
				return usageError("that sandbox has no agent of its own, so name one with --agent")
			}
		}
		if *dryRun {
			return c.listDotfiles(ctx, request)
		}
		set, err := c.BringDotfiles(ctx, args[0], request)
		if err != nil {
			return err
		}
		noteOmitted(set)
		return c.report(set, "%s", describeBrought(args[0], set))
	}
	return cmd
}

func (c *cli) listDotfiles(ctx context.Context, request api.BringDotfiles) error {
	set, err := c.Dotfiles(ctx, request.Agent)
	if err != nil {
		return err
	}
	if len(request.Kinds) > 0 {
		set.Files = slices.DeleteFunc(set.Files, func(file api.Dotfile) bool { return !slices.Contains(request.Kinds, file.Kind) })
		set.Omitted = slices.DeleteFunc(set.Omitted, func(file api.OmittedDotfile) bool { return !slices.Contains(request.Kinds, file.Kind) })
	}
	noteOmitted(set)
	if c.json {
		return c.report(set, "")
	}
	return printList(c, set.Files, "This computer has none of that set-up.", []string{"KIND", "FILE"}, func(file api.Dotfile) []string {
		return []string{string(file.Kind), "~/" + file.Path}
	})
}

func noteOmitted(set api.Dotfiles) {
	for _, omitted := range set.Omitted {
		note("~/%s: %s", visible.Text(omitted.Path), visible.Text(omitted.Reason))
	}
}

func describeBrought(name string, set api.Dotfiles) string {
	if len(set.Files) == 0 {
		return "There was nothing to copy."
	}
	text := fmt.Sprintf("%s has %s of your set-up.", name, counted(len(set.Files), "file"))
	if set.Backup != "" {
		text += " What they replaced is in its " + visible.Text(set.Backup) + "."
	}
	return text
}
