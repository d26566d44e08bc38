package sandboxes

import (
	"context"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/projectsetup"
)

func lifecycleCommands(c *session.Session) []*cobra.Command {
	each := func(verb, short, done string, act func(context.Context, string) (any, error)) *cobra.Command {
		return &cobra.Command{Use: verb + " NAME...", Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.CompleteSandbox,
			RunE: func(cmd *cobra.Command, names []string) error {
				for _, name := range names {
					result, err := act(cmd.Context(), name)
					if err == nil {
						err = c.Out.Result(result, "%s is %s", name, done)
					}
					if err != nil {
						return err
					}
				}
				return nil
			}}
	}
	var force bool
	remove := each("rm", "Remove a sandbox and its home; shared folders stay", "removed", func(ctx context.Context, name string) (any, error) {
		return map[string]string{"name": name}, c.Remove(ctx, name, force)
	})
	flags.Force(remove, &force)
	return []*cobra.Command{
		each("start", "Start a sandbox", "running", func(ctx context.Context, name string) (any, error) {
			sandbox, err := c.Start(ctx, name)
			projectsetup.Note(c, sandbox)
			describe.WarnBrowser(c, sandbox)
			describe.WarnToolchains(c.Out, sandbox)
			describe.WarnUnprotected(c.Out, sandbox)
			return sandbox, err
		}),
		each("stop", "Stop a sandbox, keeping its files", "stopped", func(ctx context.Context, name string) (any, error) {
			sandbox, err := c.Stop(ctx, name)
			describe.NoteStop(c.Out, sandbox)
			return sandbox, err
		}),
		remove,
	}
}
