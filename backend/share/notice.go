package share

import (
	"fmt"
	"runtime"
	"strings"
)

const maxListed = 20

// Notice tells an agent, in Markdown, what is not as it looks in its folders. It is empty if all is.
func Notice(private, hide []string) string {
	var text strings.Builder
	if len(private) > 0 {
		text.WriteString("These dependency folders are private to this sandbox and start empty, whatever the user's computer has in them. " +
			"Install into them before you build or test (`npm ci`, `python3 -m venv .venv`); what you install is kept. " +
			"Each is a mount point: it can be emptied, but not removed or renamed.\n")
		for _, path := range private[:min(len(private), maxListed)] {
			fmt.Fprintf(&text, "- %q\n", Inside(runtime.GOOS, path))
		}
		if len(private) > maxListed {
			fmt.Fprintf(&text, "- and %d more\n", len(private)-maxListed)
		}
		text.WriteString("\n")
	}
	if len(hide) > 0 {
		text.WriteString("The user has hidden the files that match these globs. They are missing, or empty and read-only. " +
			"Do not try to read or replace them, and do not commit them.\n")
		for _, glob := range hide {
			fmt.Fprintf(&text, "- %q\n", glob)
		}
	}
	return text.String()
}
