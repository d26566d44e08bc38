// Command paddock is Paddock's command line, its MCP server and its service.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/home"
	"paddock/backend/text/visible"
)

// The Makefile sets these.
var version, committed = "dev", ""

// Exit statuses.
const (
	statusFailed   = 1
	statusUsage    = 2
	statusNeverRan = 125
)

// exit is an error that has its own status. Without a cause it prints nothing.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

func usageError(format string, args ...any) error {
	return exit{statusUsage, fmt.Errorf(format, args...)}
}

// cli is what every command needs.
type cli struct {
	*client.Client
	json   bool
	remote string
	// onServer says that the folders in the arguments are the remote's own.
	onServer bool
	// everywhere sees the state of all locations.
	everywhere *client.Client
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends it at once
	os.Exit(run(ctx))
}

func run(ctx context.Context) int {
	service, err := client.Open("cli")
	if err != nil {
		fmt.Fprintln(os.Stderr, "paddock:", err)
		return statusFailed
	}
	c := &cli{Client: service}
	c.Program, _ = os.Executable() // else it looks on the PATH
	c.Release = home.ThisRelease(version, committed)

	parsed := false
	root := &cobra.Command{
		Use: "paddock", Short: "Run AI coding agents in sandboxes", Version: version, SilenceErrors: true, SilenceUsage: true,
		Example: "  paddock setup\n  paddock run claude .",
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := cmd.ValidateRequiredFlags()
			if parsed = err == nil; parsed {
				err = c.aimAt(cmd)
			}
			return err
		},
	}
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print data alone, as JSON")
	root.PersistentFlags().StringVar(&c.remote, "remote", "", "aim the command at the remote `NAME`")
	_ = root.RegisterFlagCompletionFunc("remote", c.completeRemote) // the flag exists
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Set up", []*cobra.Command{engineFlag(c.doctorCommand()), engineFlag(c.setupCommand()), c.engineCommand(), c.agentCommand(), c.mcpServerCommand(), c.secretCommand()}},
		{"Sandboxes", append([]*cobra.Command{c.runCommand(), c.chatCommand(), c.createCommand(), c.lsCommand(), c.execCommand(), c.projectSetupCommand(), c.diskCommand(), c.keepsFixed(c.setCommand())}, c.lifecycleCommands()...)},
		{"Folders", slices.Concat(c.shareCommands(), c.historyCommands(), c.fileCommands())},
		{"Storage", c.storageCommands()},
		{"Network", c.networkCommands()},
		{"Agents' requests", []*cobra.Command{c.approvalsCommand(), c.approveCommand(), c.denyCommand(), c.policyCommand(), c.activityCommand(), c.toolCommand(), c.mcpCommand()}},
		{"Remotes", c.remoteCommands()},
		{"The app", []*cobra.Command{c.uiCommand(), c.serveCommand(), c.quitCommand(), c.versionCommand(), hostGuestCommand(), diskGaugeCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}

	command, err := root.ExecuteContextC(ctx)
	if left := c.Home().TakeNote(); left != "" {
		note("%s", left)
	}
	if err == nil {
		return 0
	}
	failure, own := errors.AsType[exit](err)
	switch {
	case own:
	case !parsed:
		failure = exit{statusUsage, err}
	default:
		failure = exit{statusFailed, err}
	}
	if errors.Is(failure.cause, context.Canceled) {
		failure.cause = errors.New("cancelled")
	}
	if failure.cause != nil && parsed {
		// A message may quote a guest or a file's name.
		fmt.Fprintln(os.Stderr, "paddock:", visible.Text(api.AimHints(failure.cause.Error(), namedRemote)))
	} else if failure.cause != nil {
		fmt.Fprintln(os.Stderr, "paddock:", failure.cause)
	}
	if failure.status == statusUsage && failure.cause != nil {
		fmt.Fprintf(os.Stderr, "See `%s --help`.\n", command.CommandPath())
	}
	return failure.status
}

// parent is a command that only holds others.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	command.AddCommand(children...)
	return command
}
