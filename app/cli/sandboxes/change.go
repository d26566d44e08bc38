package sandboxes

import (
	"context"
	"reflect"
	"slices"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/prompt"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/send"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// Change alters a sandbox in one call, so in whole or not at all, once the person has agreed to what the service warns of.
func Change(
	ctx context.Context, c *session.Session, name string, change api.ChangeSandbox, shares api.ChangeShares, yes bool,
) (api.Sandbox, error) {
	before, err := c.Sandbox(ctx, name)
	if err != nil {
		return before, err
	}
	if !reflect.ValueOf(shares).IsZero() {
		change.Shares = &shares
	}
	sandbox, err := prompt.OnceAgreed(ctx, c.In, yes, func(confirmed bool) (api.Sandbox, error) {
		if change.Image != nil || change.Containers != nil || change.Browser != nil || change.Shares != nil && c.IsRemote() {
			defer progress.ShowDownload(ctx, c, before.Name)()
		}
		change.Confirmed = confirmed
		return c.Change(ctx, name, change)
	})
	if err != nil {
		return sandbox, err
	}
	if change.Shares != nil {
		noteSent(c, before, sandbox)
		NoteCopied(c, shares.Share, sandbox)
		describe.NoteShares(c.Out, before, sandbox)
		send.CatchUp(ctx, c, before, shares.Share)
	}
	if change.Containers != nil {
		describe.NoteContainers(c.Out, sandbox)
	}
	if change.Image != nil {
		describe.NoteToolchains(c.Out, sandbox)
	}
	if change.Browser != nil {
		describe.WarnBrowser(c, sandbox)
	}
	return sandbox, nil
}

// noteSent tells the person of the folders that have just become copies on a remote.
func noteSent(c *session.Session, before, now api.Sandbox) {
	for _, folder := range now.Folders {
		switch {
		case !c.IsRemote() || folder.Sent == "" || slices.Contains(before.Folders, folder):
		case folder.Mode == api.ReadOnly:
			c.Out.Note("%s is a read-only copy on %s. `%s send %s` brings it up to date.", visible.Text(folder.Path),
				c.Location(), c.Paddock(), now.Name)
		default:
			c.Out.Note("%s is a copy on %s. `%s apply %s` brings the work home, and `send` takes your edits there.",
				visible.Text(folder.Path), c.Location(), c.Paddock(), now.Name)
		}
	}
}
