package agent

import (
	"fmt"
	"strings"

	"paddock/backend/api"
	"paddock/backend/network/relay"
)

var modeNotes = map[api.ShareMode]string{
	api.Live:     "live: the user sees your changes at once",
	api.ReadOnly: "read-only",
	api.Copy:     "a private copy: your changes reach the user when they apply them",
}

// Notes tells a model, in Markdown, about the container that it works in. Folders have their paths inside.
// A sandbox that is apart keeps only those and its home when it stops.
func Notes(sandbox string, folders []api.Folder, net api.NetMode, apart bool) string {
	kept := "which are kept."
	if apart {
		kept = "but only your home and the shared folders are kept when the sandbox stops or moves to another machine."
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# Your sandbox\n\nYou work in the Paddock sandbox %s, a Linux container. "+
		"You have sudo and may install packages, %s\n\n", sandbox, kept)
	text.WriteString("Of the user's computer you see only these shared folders. To get another, ask the user to share it in Paddock.\n")
	for _, folder := range folders {
		fmt.Fprintf(&text, "- %q (%s)\n", folder.Path, modeNotes[folder.Mode])
	}
	switch text.WriteString("\n"); net {
	case api.NetNone:
		fmt.Fprintf(&text, "The network is off. If you need it, ask the user to run `paddock set %s --net ask` on their computer. ", sandbox)
	case api.NetOpen:
		text.WriteString("You can reach public hosts, except those that the user has denied. ")
	default:
		text.WriteString("You can reach package registries and the hosts that the user has allowed. " +
			"A connection to any other waits while Paddock asks them. ")
	}
	fmt.Fprintf(&text, "If a host is blocked, do not look for a way around: say which one you need and why, and ask the user to allow it "+
		"in Paddock's Activity tab, or with `paddock net allow %s HOST` on their computer. "+
		"Their computer's own ports are at %s:PORT, once allowed in the same way.\n\n", sandbox, relay.ComputerHost)
	fmt.Fprintf(&text, "Ports are forwarded: a server that you start, even on localhost, opens in the user's browser. "+
		"Its number there can differ, so point them to Paddock's Ports tab or `paddock ports %s`.\n\n", sandbox)
	text.WriteString("Your shell commands go through the user's rules, and may wait for their approval. " +
		"If one is denied, heed the reason, and do not try it by other means. " +
		"Keys that are stored in Paddock appear in your environment as placeholders, which work in request headers at their own hosts.\n\n")
	return text.String()
}
