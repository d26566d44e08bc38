package describe

import (
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// Browser ends a sentence about a sandbox.
func Browser(sandbox api.Sandbox) string {
	switch {
	case sandbox.Browser == nil:
		return ""
	case !sandbox.Browser.Installed:
		return ", a browser from its next start"
	}
	return ", with a browser"
}

// WarnBrowser says why a sandbox has no browser yet.
func WarnBrowser(c *session.Session, sandbox api.Sandbox) {
	if sandbox.Browser != nil && sandbox.Browser.Reason != "" {
		c.Out.Note("%s has no browser yet. %s Try again with `%s set %[1]s --browser`.", sandbox.Name,
			visible.Text(sandbox.Browser.Reason), c.Paddock())
	}
}

// NoteContainers says what containers inside a sandbox cost, and what of them does not work.
func NoteContainers(out *output.Printer, sandbox api.Sandbox) {
	if sandbox.Containers != nil {
		out.Note("Containers are on. %s", api.ContainersCost)
		out.Note("They share the sandbox's caps and have none of their own, so docker pause, top and stats do not work.")
		WarnContainers(out, sandbox)
	}
}

// WarnContainers says what does not work of the containers inside a sandbox.
func WarnContainers(out *output.Printer, sandbox api.Sandbox) {
	if sandbox.Containers == nil {
		return
	}
	if sandbox.Containers.State == api.InnerFailed {
		out.Note("%s: containers do not work. %s", sandbox.Name, sandbox.Containers.Reason)
	}
	for _, part := range sandbox.Containers.Parts {
		if !part.Works {
			out.Note("%s: “%s” does not work here: %s", sandbox.Name, part.Title, part.Reason)
		}
	}
}

// Lifetime ends a sentence about a sandbox.
func Lifetime(sandbox api.Sandbox) (text string) {
	if sandbox.Idle != "" {
		text += ", stops when idle for " + sandbox.Idle
	}
	if sandbox.Ephemeral {
		text += ", ephemeral"
	}
	if sandbox.Unattended {
		text += ", unattended"
	}
	return text
}

// NoteStop says what became of a sandbox when it stopped, if that is more than was asked for.
func NoteStop(out *output.Printer, sandbox api.Sandbox) {
	switch {
	case out.JSON:
	case sandbox.Removed:
		out.Note("%s was ephemeral, so it is removed.", sandbox.Name)
	case sandbox.StopNote != "":
		out.Note("%s: %s", sandbox.Name, visible.Text(sandbox.StopNote))
	}
}

// WarnUnprotected says when checkpoints do not protect a sandbox's work.
func WarnUnprotected(out *output.Printer, sandbox api.Sandbox) {
	if why := sandbox.History.Unprotected; why != "" {
		out.Note("Nothing runs in %s for now, since it could not be undone. %s Or let it go on regardless: "+
			"answer its card (`paddock approvals`), or run `paddock set %[1]s --unprotected`.", sandbox.Name, visible.Text(why))
	} else if sandbox.History.Problem != "" {
		out.Note("What the sandbox does cannot be undone for now. %s", visible.Text(sandbox.History.Problem))
	}
}
