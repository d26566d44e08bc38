package editors

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/client/sshd"
	"paddock/backend/editor/sshconfig"
	"paddock/backend/engine/command"
)

func sshCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "ssh NAME [-- COMMAND...]", Short: "Log in to a sandbox, and start it if it is stopped", Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
	}
	tty := cmd.Flags().BoolP("tty", "t", false, "give the command a terminal")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, login := cmd.Context(), api.Login{Kind: api.LoginShell, Command: shellLine(args[1:]), Workdir: true}
		if *tty || login.Command == "" && c.In.Interactive {
			login.TTY = new(terminal.Size())
		}
		sandbox, err := c.Wake(ctx, args[0])
		if err != nil {
			return exit.NeverRan(err)
		}
		process, err := c.Login(ctx, sandbox.Name, login)
		if err != nil {
			return exit.NeverRan(err)
		}
		defer progress.AnnouncePause(ctx, c, sandbox.Name)()
		return exit.PassOn(terminal.Join(process, login.TTY != nil, c.In.Stdin, c.Out.Stdout, c.Out.Stderr))
	}
	return cmd
}

// shellLine takes one argument as a line for the shell, and several as a program with its arguments.
func shellLine(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = command.Quote(arg)
	}
	return strings.Join(words, " ")
}

func configCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{
		Use: "ssh-config", Short: "Print the lines that make `ssh NAME.paddock` work", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			files, err := sshFiles(c)
			if err != nil {
				return err
			}
			config, err := files.Write()
			if err != nil {
				return err
			}
			if c.Out.JSON {
				return c.Out.PrintJSON(map[string]string{"config": config, "include": files.Include()})
			}
			fmt.Fprint(c.Out.Stdout, config)
			if user := sshconfig.UserConfig(); terminal.Is(c.Out.Stdout) && !files.IncludedIn(user) {
				c.Out.Note("To use them, put this line at the top of %s: %s", user, files.Include())
			}
			return nil
		},
	}
}

func proxyCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{
		Use: sshconfig.ProxyCommand + " HOST", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			key, err := sshconfig.Files{Home: c.Home()}.HostKey()
			if err != nil {
				return err
			}
			state, err := c.WholeState(ctx)
			if err != nil {
				return err
			}
			name, location, err := sshconfig.Resolve(args[0], state)
			if err != nil {
				return err
			}
			if location != api.Local {
				c.TurnTo(location)
			}
			sandbox, err := c.Wake(ctx, name)
			if err != nil {
				return err
			}
			err = sshd.Server{Client: c.Client, Sandbox: sandbox.Name, HostKey: key}.Serve(ctx, c.In.Stdin, c.Out.Stdout)
			if ctx.Err() != nil { // ssh hangs its proxy up as it leaves
				return exit.Error{}
			}
			return err
		},
	}
}
