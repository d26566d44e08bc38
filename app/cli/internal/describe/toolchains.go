package describe

import (
	"strings"

	"paddock/app/cli/internal/output"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// Toolchains lists those that a sandbox has, as in "Node 22.9.0, pnpm 10.4.1".
func Toolchains(sandbox api.Sandbox) string {
	var names []string
	for _, chain := range sandbox.Toolchains {
		if chain.Version != "" {
			names = append(names, chain.Title+" "+chain.Version)
		}
	}
	return visible.Text(strings.Join(names, ", "))
}

// NoteToolchains says which toolchains a sandbox has just got, and which it has not.
func NoteToolchains(out *output.Printer, sandbox api.Sandbox) {
	if list := Toolchains(sandbox); list != "" && !out.JSON {
		out.Note("Toolchains: %s.", list)
	}
	WarnToolchains(out, sandbox)
}

// WarnToolchains says what a sandbox's files ask for and it does not have.
func WarnToolchains(out *output.Printer, sandbox api.Sandbox) {
	for _, chain := range sandbox.Toolchains {
		if chain.Problem != "" {
			out.Note("%s: %s", sandbox.Name, visible.Text(chain.Problem))
		}
	}
}
