// Package setup knows a project's own set-up: which command and image its files
// suggest, how that command is run, and its log.
package setup

import (
	"fmt"
	"strings"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/text/quantity"
)

// MaxCommand bounds a set-up command, which is part of every state event.
const MaxCommand = 8 << 10

// inShell runs its argument in bash, or else in sh, up to the first command that fails.
const inShell = `if command -v bash >/dev/null; then exec bash --norc -e -c -- "$1" set-up; fi; exec sh -e -c -- "$1" set-up`

// Command checks a set-up command and gives it Unix line ends. One that is blank comes back empty.
func Command(text string) (string, error) {
	switch {
	case len(text) > MaxCommand:
		return "", api.Errorf(api.CodeTooLarge, "A set-up command can hold %s.", quantity.Size(MaxCommand)).
			Then("Put it in a script in the project, and name that.")
	case strings.Contains(text, "\x00"):
		return "", api.Errorf(api.CodeInvalid, "The set-up command holds a NUL character.").
			Then("Remove it. If the text is from a file, save that as UTF-8.")
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")), nil
}

// Request is what a guest needs to start a run.
func Request(setup api.ProjectSetup) link.Setup {
	argv := []string{"sh", "-c", inShell, "sh", checkEachLine(setup.Command)}
	// A git hook would run on the computer too, so installing one takes a card. The repository's hooks stay as the person has them.
	env := []string{"DEBIAN_FRONTEND=noninteractive", "HUSKY=0", "SKIP_INSTALL_SIMPLE_GIT_HOOKS=1"}
	return link.Setup{Run: setup.Run, Argv: argv, Env: env}
}

// Failure words an exit code other than 0.
func Failure(code int) string {
	meaning := map[int]string{
		126: ", which means that a program could not be run",
		127: ", which means that a program was not found",
		137: ", which means that it was killed, perhaps at the memory cap",
	}[code]
	return fmt.Sprintf("It ended with status %d%s.", code, meaning)
}
