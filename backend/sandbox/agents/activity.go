package agents

import (
	"fmt"
	"path"
	"strings"

	"paddock/backend/api"
)

// toolVerbs word the tools of all the agents, by their names in lower case.
var toolVerbs = map[string]string{
	"bash": running, "exec": running, "run_shell_command": running,
	"edit": editing, "multiedit": editing, "notebookedit": editing, "write": editing, "write_file": editing, "replace": editing,
	"apply_patch": editing, "read": reading, "glob": "searching for ", "grep": "searching for ",
}

const running, editing, reading = "running ", "editing ", "reading "

// activityAfter says what an agent is doing once it has made an entry. A file's tool takes no time, so that stands until the next.
func activityAfter(before string, entry api.AgentLogEntry) string {
	verb := toolVerbs[strings.ToLower(entry.Tool)]
	switch {
	case entry.Kind == api.LogPrompt, entry.Kind != api.LogTool && strings.HasPrefix(before, running):
		return ""
	case entry.Kind != api.LogTool:
		return before
	case verb == "" || entry.Text == "":
		return oneLine("using "+entry.Tool, 80)
	case verb == editing || verb == reading:
		return oneLine(verb+path.Base(entry.Text), 80)
	}
	return oneLine(verb+entry.Text, 80)
}

func oneLine(text string, length int) string {
	line := strings.Join(strings.Fields(text), " ")
	if short := fmt.Sprintf("%.*s", length, line); short != line {
		return short + "…"
	}
	return line
}
