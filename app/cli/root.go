package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"paddock/app/cli/agents"
	"paddock/app/cli/approvals"
	"paddock/app/cli/chat"
	"paddock/app/cli/editors"
	"paddock/app/cli/files"
	"paddock/app/cli/history"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/network"
	"paddock/app/cli/projectsetup"
	"paddock/app/cli/remotes"
	"paddock/app/cli/run"
	"paddock/app/cli/sandboxes"
	"paddock/app/cli/secrets"
	"paddock/app/cli/send"
	"paddock/app/cli/serve"
	"paddock/app/cli/setup"
	"paddock/app/cli/shares"
	"paddock/app/cli/storage"
	"paddock/app/cli/tasks"
	"paddock/app/cli/tools"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// newRoot builds the tree of commands, in the groups that help shows.
func newRoot(c *session.Session) *cobra.Command {
	root := &cobra.Command{
		Use: "paddock", Short: "Run AI coding agents in sandboxes", Version: c.Version, SilenceErrors: true, SilenceUsage: true,
		Example: "  paddock setup\n  paddock run claude .",
	}
	root.PersistentFlags().BoolVar(&c.Out.JSON, "json", false, "print data alone, as JSON")
	root.PersistentFlags().StringVar(&c.Remote, "remote", "", "aim the command at the remote `NAME`")
	_ = root.RegisterFlagCompletionFunc("remote", c.CompleteRemote) // the flag exists
	group := func(title string, families ...[]*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range slices.Concat(families...) {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Set up", setup.Commands(c), agents.Commands(c), secrets.Commands(c))
	group("Sandboxes", run.Commands(c), chat.Commands(c), sandboxes.Commands(c), projectsetup.Commands(c))
	group("Tasks", tasks.Commands(c))
	group("Editors and SSH", editors.Commands(c))
	group("Folders", shares.Commands(c), send.Commands(c), history.Commands(c), files.Commands(c))
	group("Storage", storage.Commands(c))
	group("Network", network.Commands(c))
	group("Agents' requests", approvals.Commands(c), tools.Commands(c))
	group("Remotes", remotes.Commands(c))
	group("The app", serve.Commands(c))
	return root
}

// execute runs the command that the session's arguments name, prints its failure, and returns the exit status.
func execute(ctx context.Context, c *session.Session) int {
	root, parsed := newRoot(c), false
	root.SetArgs(c.Args)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return err
		}
		parsed, c.Flags = true, cmd.Flags()
		return c.AimAt(cmd)
	}
	command, err := root.ExecuteContextC(ctx)
	if left := c.Home().TakeNote(); left != "" {
		c.Out.Note("%s", left)
	}
	failure := exit.For(err, parsed)
	if failure.Cause == nil {
		return failure.Status
	}
	message := failure.Cause.Error()
	if parsed { // it may quote a guest or a file's name
		message = visible.Text(api.AimHints(message, c.Out.Remote))
	}
	fmt.Fprintln(c.Out.Stderr, "paddock:", message)
	if failure.Status == exit.BadUsage {
		fmt.Fprintf(c.Out.Stderr, "See `%s --help`.\n", command.CommandPath())
	}
	return failure.Status
}
