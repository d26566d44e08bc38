package main

import (
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

const browserHelp = "give its agent a headless Chromium, through the Playwright MCP server"

func describeBrowser(sandbox api.Sandbox) string {
	switch {
	case sandbox.Browser == nil:
		return ""
	case !sandbox.Browser.Installed:
		return ", a browser from its next start"
	}
	return ", with a browser"
}

func (c *cli) warnBrowser(sandbox api.Sandbox) {
	if sandbox.Browser != nil && sandbox.Browser.Reason != "" {
		note("%s has no browser yet. %s Try again with `%s set %[1]s --browser`.", sandbox.Name, visible.Text(sandbox.Browser.Reason), c.paddock())
	}
}
