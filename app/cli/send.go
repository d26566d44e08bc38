package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func (c *cli) onServerFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.onServer, "on-server", false, "with --remote: each FOLDER is the server's own, by its full path, rather than a copy of this computer's")
}

// folders reads the arguments that name folders to share. On a remote, one of this computer's cannot be live.
func (c *cli) folders(args []string) (folders []api.Folder, err error) {
	switch {
	case c.onServer && !c.isRemote():
		return nil, usageError("--on-server needs --remote")
	case c.onServer:
		for _, arg := range args {
			folder := cutMode(arg)
			if folder.OnServer = true; !strings.HasPrefix(folder.Path, "/") {
				return nil, usageError("%q is not a full path on the server", folder.Path)
			}
			folder.Path = path.Clean(folder.Path)
			folders = append(folders, folder)
		}
		return folders, nil
	}
	folders, err = parseFolders(args)
	for i, folder := range folders {
		if c.isRemote() && folder.Mode == api.Live {
			folders[i].Mode = api.Copy
		}
	}
	return folders, err
}

// shares reports whether a sandbox has a folder as it is asked for.
func (c *cli) shares(sandbox api.Sandbox, asked api.Folder) bool {
	return slices.ContainsFunc(sandbox.Folders, func(folder api.Folder) bool {
		return folder.Own() == asked.Own() && (folder.Sent != "") == (c.isRemote() && !asked.OnServer)
	})
}

// noteSent tells the person of the folders that have just become copies on a remote.
func (c *cli) noteSent(before, now api.Sandbox) {
	for _, folder := range now.Folders {
		switch {
		case !c.isRemote() || folder.Sent == "" || slices.Contains(before.Folders, folder):
		case folder.Mode == api.ReadOnly:
			note("%s is a read-only copy on %s. `%s send %s` brings it up to date.", visible.Text(folder.Path), c.Location(), c.paddock(), now.Name)
		default:
			note("%s is a copy on %s. `%s apply %s` brings the work home, and `send` takes your edits there.", visible.Text(folder.Path), c.Location(), c.paddock(), now.Name)
		}
	}
}

func (c *cli) sendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "send NAME [FOLDER...]", Short: "Send your edits to a sandbox's copies on a remote", Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.completeName,
		Long: "Sends what has changed in your folders since they were sent. A file that the agent has changed too stays as it has it,\n" +
			"and apply then keeps both. Commits are not sent: their files arrive as edits.",
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folders, err := parseFolders(args[1:])
		if err != nil {
			return err
		}
		sandbox, err := c.Sandbox(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		results, err := c.sendEdits(cmd.Context(), sandbox.Name, folders)
		if err != nil {
			return err
		}
		if len(results) == 0 {
			return errNoneSent(sandbox)
		}
		var lines []string
		for _, sent := range results {
			lines = append(lines, describeEdits(sent))
		}
		return c.report(results, "%s", strings.Join(lines, "\n"))
	}
	return cmd
}

func errNoneSent(sandbox api.Sandbox) error {
	for _, folder := range sandbox.Folders {
		if folder.Sent != "" {
			return api.Errorf(api.CodeConflict, "%s was sent from %s, and only that device can send its edits.", folder.Path, folder.From).Then("Send them from there.")
		}
	}
	return api.Errorf(api.CodeConflict, "The sandbox %s has no folder of this computer's.", sandbox.Name).Then("Give it one with `share`.")
}

func (c *cli) sendEdits(ctx context.Context, sandbox string, folders []api.Folder) ([]api.EditsSent, error) {
	var request api.SendEdits
	for _, folder := range folders {
		request.Folders = append(request.Folders, folder.Path)
	}
	stop := c.showTransfers(ctx, sandbox)
	results, err := c.SendEdits(ctx, sandbox, request)
	stop()
	for _, sent := range results {
		for _, kept := range sent.Kept {
			note("Not sent, %s: %s", visible.Text(kept.Path), visible.Text(kept.Reason))
		}
	}
	return results, err
}

func describeEdits(sent api.EditsSent) string {
	if sent.Changed == 0 {
		return "Nothing new was sent of " + visible.Text(sent.Folder) + "."
	}
	return fmt.Sprintf("Sent %s in %s (%s).", counted(sent.Changed, "edit"), visible.Text(sent.Folder), quantity.Size(sent.Bytes))
}

// catchUp sends the edits in those of the folders that a sandbox on a remote has already. It goes on without those that cannot be sent.
func (c *cli) catchUp(ctx context.Context, sandbox api.Sandbox, folders []api.Folder) {
	folders = slices.DeleteFunc(slices.Clone(folders), func(folder api.Folder) bool { return !c.isRemote() || folder.OnServer || !c.shares(sandbox, folder) })
	if len(folders) == 0 {
		return
	}
	results, err := c.sendEdits(ctx, sandbox.Name, folders)
	if err != nil && ctx.Err() == nil {
		note("No edits were sent. %s", visible.Text(err.Error()))
	}
	for _, sent := range results {
		if sent.Changed > 0 {
			note("%s", describeEdits(sent))
		}
	}
}

// showTransfers shows the files that move between this computer and a sandbox on a remote.
func (c *cli) showTransfers(ctx context.Context, sandbox string) (stop func()) {
	if !c.isRemote() {
		return func() {}
	}
	return c.showDownload(ctx, sandbox)
}

func (p *progress) showTransfer(transfer api.Transfer) {
	line := amount(transfer.Bytes, transfer.Total)
	switch {
	case transfer.Lost:
		line = "The connection was lost. Still trying; Ctrl-C stops."
	case transfer.Total == 0:
		return
	}
	if isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, strings.Repeat("\x1b[A", p.barLines)+"\x1b[J      "+line+"\n")
		p.barLines = 1
	} else if time.Since(p.lastLine) >= time.Second {
		p.lastLine = time.Now()
		note("      %s", line)
	}
}
