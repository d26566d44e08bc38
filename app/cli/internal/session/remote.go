package session

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

// AimAt applies --remote. Without it, commands see this computer alone.
func (c *Session) AimAt(cmd *cobra.Command) error {
	if given := cmd.Flags().Changed("remote"); given && c.Remote == "" {
		return exit.Usagef("--remote needs a name; see `paddock remote ls`")
	}
	c.Client = c.At(c.Remote)
	for ; c.IsRemote() && cmd.HasParent(); cmd = cmd.Parent() {
		if cmd.Parent() == cmd.Root() && slices.Contains(api.OwnCommands, cmd.Name()) {
			return exit.Usagef("`paddock %s` concerns the computer that it runs on, so it takes no --remote; run it on the server", cmd.Name())
		}
	}
	return nil
}

// TurnTo aims the rest of a command at a remote, as --remote would have.
func (c *Session) TurnTo(remote string) {
	c.Client, c.Remote, c.Out.Remote = c.At(remote), remote, remote
}

// remoteAmong finds the value of --remote before the flags are parsed. It is empty for this computer.
func remoteAmong(args []string) string {
	for i, arg := range args {
		if arg == "--remote" && i+1 < len(args) {
			arg += "=" + args[i+1]
		}
		if location, aimed := strings.CutPrefix(arg, "--remote="); aimed && location != api.Local {
			return location
		} else if arg == "--" {
			break
		}
	}
	return ""
}

// IsRemote reports whether the command is aimed at a remote.
func (c *Session) IsRemote() bool { return c.Location() != api.Local }

// Paddock is how the person would begin a command for the same location.
func (c *Session) Paddock() string {
	if c.IsRemote() {
		return "paddock --remote " + c.Location()
	}
	return "paddock"
}

// HolderOf finds where a request waits, so that its id alone answers it. This computer comes first.
func (c *Session) HolderOf(cmd *cobra.Command, id string) *client.Client {
	if cmd.Flags().Changed("remote") {
		return c.Client
	}
	state, _ := c.everywhere.State(cmd.Context()) // the answer reports a failure
	holders := slices.DeleteFunc(state.Approvals, func(card api.Approval) bool { return card.ID != id })
	if len(holders) != 1 {
		return c.Client
	}
	return c.At(holders[0].Location)
}

// NoteElsewhere follows a listing with what it cannot show: that its remote is down, or that remotes have more.
func (c *Session) NoteElsewhere(ctx context.Context, command string, count func(there api.State) int) {
	if c.Out.JSON {
		return
	}
	state, _ := c.everywhere.State(ctx) // it is only a note
	for _, remote := range state.Remotes {
		switch more := count(state.At(remote.Name)); {
		case !c.IsRemote() && more > 0:
			c.Out.Note("%d more on %s: `paddock --remote %[2]s %s`", more, remote.Name, command)
		case strings.EqualFold(remote.Name, c.Location()) && remote.State != api.RemoteConnected && more == 0:
			c.Out.Note("%s is %s. %s", remote.Name, remote.State, visible.Text(remote.Reason))
		}
	}
}

// AwaitRemote holds a terminal for as long as its remote is unreachable, which may be a night.
func (c *Session) AwaitRemote(ctx context.Context) {
	if !c.IsRemote() {
		return
	}
	told := false
	_ = c.everywhere.Watch(ctx, func(state api.State) bool { // the next try reports a failure
		away := slices.ContainsFunc(state.Remotes, func(remote api.Remote) bool {
			return strings.EqualFold(remote.Name, c.Location()) && (remote.State == api.RemoteUnreachable || remote.State == api.RemoteConnecting)
		})
		if away && !told {
			told = true
			c.Out.Note("\r\n%s is unreachable, and its sandboxes work on. This reconnects by itself; Ctrl-] detaches.\r", c.Location())
		}
		return away
	})
}
