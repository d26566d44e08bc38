package describe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// Card shows a waiting request. None of its text can steer the terminal.
func Card(a api.Approval) string {
	text := visible.Text(fmt.Sprintf("%s  %s: %s wants to %s", a.ID, a.Sandbox, a.Requester, a.Action)) + "\n"
	line := func(label, value string) { text += fmt.Sprintf("  %-8s%s\n", visible.Text(label), visible.Text(value)) }
	line(string(a.Kind), a.Subject)
	if a.Cwd != "" {
		line("in", a.Cwd)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Env)) {
		line("with", name+"="+a.Env[name])
	}
	line("why", a.Reason)
	label, details := "", slices.Collect(strings.Lines(a.Detail))
	if len(a.Diff) > 0 {
		label, details = "diff", diffLines(a.Diff)
	}
	for _, detail := range details {
		line(label, strings.TrimRight(detail, "\r\n"))
		label = ""
	}
	if a.Accept != "" {
		line("answers", fmt.Sprintf("approve: %s; deny: %s", a.Accept, cmp.Or(a.Refuse, "Deny")))
	}
	for _, offer := range a.Offers {
		line("always", "adds the rule: "+offer.Choices[0].Pattern)
		for _, wider := range offer.Choices[1:] {
			line("", "or instead: "+wider.Pattern)
		}
	}
	return text
}

func diffLines(hunks []api.Hunk) (lines []string) {
	marks := map[api.LineKind]string{api.LineSame: "  ", api.LineAdded: "+ ", api.LineRemoved: "- "}
	for i, hunk := range hunks {
		if i > 0 {
			lines = append(lines, "...")
		}
		for _, line := range hunk.Lines {
			lines = append(lines, marks[line.Kind]+line.Text)
		}
	}
	return lines
}

// Scope names the sandbox that a rule is for.
func Scope(sandbox string) string {
	if sandbox == "" {
		return "(all)"
	}
	return sandbox
}
