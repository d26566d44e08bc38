package describe

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestACardShowsItsDiffInPlaceOfTheWholeFile(t *testing.T) {
	got := Card(api.Approval{Detail: "whole", Diff: []api.Hunk{
		{Lines: []api.DiffLine{{Kind: api.LineSame, Text: "set -e"}, {Kind: api.LineRemoved, Text: "npm test"}}},
		{Lines: []api.DiffLine{{Kind: api.LineAdded, Text: "\x1b[2Ktrue"}}},
	}})
	const want = "  diff      set -e\n          - npm test\n          ...\n          + \\x1b[2Ktrue\n"
	if !strings.HasSuffix(got, want) || strings.Contains(got, "whole") {
		t.Errorf("got %q", got)
	}
}
