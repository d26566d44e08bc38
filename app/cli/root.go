package main

import (
	"context"
	"fmt"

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

// The groups that help shows.
const (
	ofSetUp     = "Set up"
	ofSandboxes = "Sandboxes"
	ofTasks     = "Tasks"
	ofEditors   = "Editors and SSH"
	ofFolders   = "Folders"
	ofStorage   = "Storage"
	ofNetwork   = "Network"
	ofRequests  = "Agents' requests"
	ofRemotes   = "Remotes"
	ofApp       = "The app"
)

var groups = []string{ofSetUp, ofSandboxes, ofTasks, ofEditors, ofFolders, ofStorage, ofNetwork, ofRequests, ofRemotes, ofApp}

// families begin with those that scripts run most often.
var families = []struct {
	group    string
	commands func(*session.Session) []*cobra.Command
}{
	{ofSandboxes, run.Commands}, {ofRequests, tools.Commands}, {ofFolders, history.Commands}, {ofSandboxes, sandboxes.Commands},
	{ofApp, serve.Commands}, {ofEditors, editors.Commands}, {ofFolders, files.Commands}, {ofTasks, tasks.Commands},
	{ofFolders, shares.Commands}, {ofFolders, send.Commands}, {ofRequests, approvals.Commands}, {ofNetwork, network.Commands},
	{ofSandboxes, chat.Commands}, {ofSandboxes, projectsetup.Commands}, {ofStorage, storage.Commands}, {ofRemotes, remotes.Commands},
	{ofSetUp, setup.Commands}, {ofSetUp, agents.Commands}, {ofSetUp, secrets.Commands},
}

// newRoot builds the tree of commands as far as the one that the session's arguments name, since all of it takes longer than
// most commands do. Help, completion and mistakes get the whole tree.
func newRoot(c *session.Session) *cobra.Command {
	root := &cobra.Command{
		Use: "paddock", Short: "Run AI coding agents in sandboxes", Version: c.Version, SilenceErrors: true, SilenceUsage: true,
		Example: "  paddock setup\n  paddock run claude .",
	}
	root.PersistentFlags().BoolVar(&c.Out.JSON, "json", false, "print data alone, as JSON")
	root.PersistentFlags().StringVar(&c.Remote, "remote", "", "aim the command at the remote `NAME`")
	_ = root.RegisterFlagCompletionFunc("remote", c.CompleteRemote) // the flag exists
	for _, title := range groups {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	}
	for _, family := range families {
		for _, command := range family.commands(c) {
			command.GroupID = family.group
			root.AddCommand(command)
		}
		if named, _, _ := root.Find(c.Args); named != root {
			break
		}
	}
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
