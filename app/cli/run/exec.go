package run

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
)

func execCommand(c *session.Session) *cobra.Command {
	var command api.Command
	var tty bool
	cmd := &cobra.Command{
		Use: "exec [-i] [-t] NAME -- ARGV...", Short: "Run a command in a sandbox as yourself, with no approval",
		Args: cobra.MinimumNArgs(2), ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			command.Argv = args[1:]
			return execute(cmd.Context(), c, args[0], command, tty)
		},
	}
	cmd.Flags().BoolVarP(&command.Stdin, "interactive", "i", false, "pass standard input on")
	cmd.Flags().BoolVarP(&tty, "tty", "t", false, "give the command a terminal")
	return cmd
}

func execute(ctx context.Context, c *session.Session, name string, command api.Command, tty bool) error {
	if tty {
		command.TTY = new(terminal.Size())
	}
	process, err := c.Exec(ctx, name, command)
	if err != nil {
		return exit.NeverRan(err)
	}
	defer progress.AnnouncePause(ctx, c, name)()
	var stdin io.Reader
	if command.Stdin {
		stdin = c.In.Stdin
	}
	return exit.PassOn(terminal.Join(process, tty, stdin, c.Out.Stdout, c.Out.Stderr))
}
