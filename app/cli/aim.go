package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

// aimAt applies --remote. Without it, commands see this computer alone.
func (c *cli) aimAt(cmd *cobra.Command) error {
	if given := cmd.Flags().Changed("remote"); given && c.remote == "" {
		return usageError("--remote needs a name; see `paddock remote ls`")
	}
	c.everywhere, c.Client = c.Client, c.At(c.remote)
	for ; c.isRemote() && cmd.HasParent(); cmd = cmd.Parent() {
		if cmd.Parent() == cmd.Root() && slices.Contains(api.OwnCommands, cmd.Name()) {
			return usageError("`paddock %s` concerns the computer that it runs on, so it takes no --remote; run it on the server", cmd.Name())
		}
	}
	return nil
}

// turnTo aims the rest of a command at a remote, as --remote would have.
func (c *cli) turnTo(remote string) { c.Client, c.remote, namedRemote = c.At(remote), remote, remote }

// namedRemote is the value of --remote, for what is settled before the flags are parsed. It is empty for this computer.
var namedRemote = remoteAmong(os.Args)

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

// engineVariable reads a variable that names this shell's engine, which is none of a remote's.
func engineVariable(name string) string {
	if namedRemote != "" {
		return ""
	}
	return os.Getenv(name)
}

// aimed is a message's format, with the commands that it suggests aimed as this one is.
func aimed(format string) string {
	return api.AimHints(format, strings.ReplaceAll(namedRemote, "%", "%%"))
}

func (c *cli) isRemote() bool { return c.Location() != api.Local }

// paddock is how the person would begin a command for the same location.
func (c *cli) paddock() string {
	if c.isRemote() {
		return "paddock --remote " + c.Location()
	}
	return "paddock"
}

// holderOf finds where a request waits, so that its id alone answers it. This computer comes first.
func (c *cli) holderOf(cmd *cobra.Command, id string) *client.Client {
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

// noteElsewhere follows a listing with what it cannot show: that its remote is down, or that remotes have more.
func (c *cli) noteElsewhere(ctx context.Context, command string, count func(there api.State) int) {
	if c.json {
		return
	}
	state, _ := c.everywhere.State(ctx) // it is only a note
	for _, remote := range state.Remotes {
		switch more := count(state.At(remote.Name)); {
		case !c.isRemote() && more > 0:
			note("%d more on %s: `paddock --remote %[2]s %s`", more, remote.Name, command)
		case strings.EqualFold(remote.Name, c.Location()) && remote.State != api.RemoteConnected && more == 0:
			note("%s is %s. %s", remote.Name, remote.State, visible.Text(remote.Reason))
		}
	}
}

// awaitRemote holds a terminal for as long as its remote is unreachable, which may be a night.
func (c *cli) awaitRemote(ctx context.Context) {
	if !c.isRemote() {
		return
	}
	told := false
	_ = c.everywhere.Watch(ctx, func(state api.State) bool { // the next try reports a failure
		away := slices.ContainsFunc(state.Remotes, func(remote api.Remote) bool {
			return strings.EqualFold(remote.Name, c.Location()) && (remote.State == api.RemoteUnreachable || remote.State == api.RemoteConnecting)
		})
		if away && !told {
			told = true
			note("\r\n%s is unreachable, and its sandboxes work on. This reconnects by itself; Ctrl-] detaches.\r", c.Location())
		}
		return away
	})
}
