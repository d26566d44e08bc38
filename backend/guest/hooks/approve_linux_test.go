package hooks

import (
	"strings"
	"testing"
)

// Outside a container there is no gate to ask, so whatever needs a ruling is denied.
func TestHookDeniesWithoutARuling(t *testing.T) {
	for event, want := range map[string]string{
		`{"tool_name": "Read", "tool_input": {"file_path": "a"}}`:                 "",
		`{"hook_event_name": "PreToolUse", "tool_input": {"command": "touch x"}}`: `"permissionDecision":"deny"`,
		`{"hook_event_name": "BeforeTool", "tool_input": {"command": "touch x"}}`: `"decision":"block"`,
		`{"tool_input": {"command": "touch x", "Command": null}}`:                 `"decision":"block"`,
		`{"tool_input": {"command": "touch`:                                       `"decision":"block"`,
	} {
		var answer strings.Builder
		err := Run([]string{Gate}, strings.NewReader(event), &answer)
		if err != nil || !strings.Contains(answer.String(), want) || want == "" && answer.Len() > 0 {
			t.Errorf("%s: answered %q, %v", event, answer.String(), err)
		}
	}
}
