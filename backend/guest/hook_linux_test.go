package guest

import (
	"strings"
	"testing"
)

// Outside a container there is no gate to ask, so whatever needs a ruling is denied.
func TestHookDeniesWithoutARuling(t *testing.T) {
	for event, denied := range map[string]bool{
		`{"tool_name": "Read", "tool_input": {"file_path": "a"}}`: false,
		`{"tool_input": {"command": "touch x"}}`:                  true,
		`{"tool_input": {"command": "touch x", "Command": null}}`: true,
		`{"tool_input": {"command": "touch`:                       true,
	} {
		var answer strings.Builder
		if err := Hook(strings.NewReader(event), &answer); err != nil || strings.Contains(answer.String(), `"permissionDecision":"deny"`) != denied {
			t.Errorf("%s: answered %q, %v", event, answer.String(), err)
		}
	}
}
