package sandboxes

import (
	"slices"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// NoteCopied tells the person why a folder that they gave no mode is not live.
func NoteCopied(c *session.Session, asked []api.Folder, sandbox api.Sandbox) {
	for _, folder := range asked {
		copied := slices.Contains(sandbox.Folders, api.Folder{Path: folder.Path, Mode: api.Copy})
		if !copied || !folder.OrCopy || folder.Mode != api.Live {
			continue
		}
		c.Out.Note("%s is shared as a copy. Its disk ignores case, so in a live folder another spelling, such as .ENV, "+
			"would read what is kept out.", visible.Text(folder.Path))
		c.Out.Note("`%s apply %s` brings the work to your folder, and `send` takes your edits inside.", c.Paddock(), sandbox.Name)
	}
}
