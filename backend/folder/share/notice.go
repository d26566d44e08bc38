package share

import (
	"fmt"
	"strings"
)

const maxListed = 20

// Notice tells an agent, in Markdown, what is not as it looks in its folders. It is empty if all is.
func Notice(private, hide, keptOut []string) string {
	var text strings.Builder
	if len(private) > 0 {
		text.WriteString("These dependency folders are private to this sandbox and start empty, whatever the user's computer has in them. " +
			"Install into them before you build or test (`npm ci`, `python3 -m venv .venv`); what you install is kept. " +
			"Each is a mount point: `rm -rf` empties it and succeeds, but no other program can remove or rename it.\n")
		listPaths(&text, private)
	}
	if len(keptOut) > 0 {
		text.WriteString("These files hold the user's keys, which stay outside. " +
			"You see a stand-in with the same settings, in which each secret is a " +
			"placeholder that starts with `paddock-placeholder-`; a private key is empty or missing. Use the placeholders as they are: one for " +
			"a key that Paddock knows works in request headers to that key's hosts. You can edit a stand-in in place (`>>`, not `sed -i`), " +
			"but your edits never reach the user, so tell them what to add. Do not commit these files. If you need a real value, ask the " +
			"user to run `paddock set SANDBOX --show FILE`.\n")
		listPaths(&text, keptOut)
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

func listPaths(text *strings.Builder, paths []string) {
	for _, path := range paths[:min(len(paths), maxListed)] {
		fmt.Fprintf(text, "- %q\n", Inside(SystemOf(path), path))
	}
	if len(paths) > maxListed {
		fmt.Fprintf(text, "- and %d more\n", len(paths)-maxListed)
	}
	text.WriteString("\n")
}
