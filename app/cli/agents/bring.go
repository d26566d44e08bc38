package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

var dotfileKinds = []api.DotfileKind{api.Instructions, api.Skills, api.AgentSettings}

func kindsFlag(kinds *[]api.DotfileKind) pflag.Value {
	return flags.Func("KINDS", func(text string) error {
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
	})
}

// Kinds is the value of --bring.
type Kinds []api.DotfileKind

// BringFlag adds --bring.
func BringFlag(cmd *cobra.Command) *Kinds {
	var kinds []api.DotfileKind
	cmd.Flags().Var(kindsFlag(&kinds), "bring", "copy in your own set-up of the agent: all, or some of instructions,skills,settings")
	return (*Kinds)(&kinds)
}

// Check refuses before a sandbox is made.
func (b Kinds) Check(id string) error {
	if len(b) > 0 && (id == "" || id == api.ShellAgent) {
		return exit.Usagef("--bring copies an agent's set-up, so name an agent other than the shell")
	}
	return nil
}

// Bring copies the person's own set-up of an agent into a new sandbox.
func Bring(ctx context.Context, c *session.Session, name, id string, kinds Kinds) error {
	if len(kinds) == 0 {
		return nil
	}
	set, err := c.BringDotfiles(ctx, name, api.BringDotfiles{Agent: id, Kinds: kinds})
	if err != nil {
		return api.Errorf(api.AsError(err).Code, "%s is running, but your set-up is not all there. %s", name, api.AsError(err).Message).
			Then("Try again with `paddock agent bring %s`.", name)
	}
	noteOmitted(c.Out, set)
	c.Out.Note("%s", describeBrought(name, set))
	return nil
}

func bringCommand(c *session.Session) *cobra.Command {
	var request api.BringDotfiles
	cmd := &cobra.Command{
		Use: "bring NAME", Short: "Copy your instruction files, skills and settings into a sandbox",
		Long: "Copy your instruction files, skills and settings from this computer into a sandbox. Nothing is copied back, " +
			"and logins and keys stay here.",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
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
			if request.Agent = sandbox.Agent; sandbox.Agent == api.ShellAgent {
				return exit.Usagef("that sandbox has no agent of its own, so name one with --agent")
			}
		}
		if *dryRun {
			return listDotfiles(ctx, c, request)
		}
		set, err := c.BringDotfiles(ctx, args[0], request)
		if err != nil {
			return err
		}
		noteOmitted(c.Out, set)
		return c.Out.Result(set, "%s", describeBrought(args[0], set))
	}
	return cmd
}

func listDotfiles(ctx context.Context, c *session.Session, request api.BringDotfiles) error {
	set, err := c.Dotfiles(ctx, request.Agent)
	if err != nil {
		return err
	}
	if len(request.Kinds) > 0 {
		set.Files = slices.DeleteFunc(set.Files, func(file api.Dotfile) bool { return !slices.Contains(request.Kinds, file.Kind) })
		set.Omitted = slices.DeleteFunc(set.Omitted, func(file api.OmittedDotfile) bool { return !slices.Contains(request.Kinds, file.Kind) })
	}
	noteOmitted(c.Out, set)
	if c.Out.JSON {
		return c.Out.Result(set, "")
	}
	return output.List(c.Out, set.Files, "This computer has none of that set-up.", []string{"KIND", "FILE"}, func(file api.Dotfile) []string {
		return []string{string(file.Kind), "~/" + file.Path}
	})
}

func noteOmitted(out *output.Printer, set api.Dotfiles) {
	for _, omitted := range set.Omitted {
		out.Note("~/%s: %s", visible.Text(omitted.Path), visible.Text(omitted.Reason))
	}
}

func describeBrought(name string, set api.Dotfiles) string {
	if len(set.Files) == 0 {
		return "There was nothing to copy."
	}
	text := fmt.Sprintf("%s has %s of your set-up.", name, output.Counted(len(set.Files), "file"))
	if set.Backup != "" {
		text += " What they replaced is in its " + visible.Text(set.Backup) + "."
	}
	return text
}
