package history

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestPrintDiff(t *testing.T) {
	hunk := func(lines ...api.DiffLine) []api.Hunk { return []api.Hunk{{Lines: lines}} }
	for name, test := range map[string]struct {
		diff   api.Diff
		colour bool
		want   string
	}{
		"an edit": {
			diff: api.Diff{Hunks: hunk(
				api.DiffLine{Kind: api.LineSame, Old: 4, New: 5, Text: "\tsame\r"}, api.DiffLine{Kind: api.LineRemoved, Old: 5, Text: "\x1b[H"},
			)},
			want: "--- a/x\n+++ b/x\n@@ -4,2 +5,1 @@\n \tsame\r\n-\\x1b[H\n",
		},
		"a new file": {
			diff: api.Diff{
				Change: api.Change{Change: api.Added}, Hunks: hunk(api.DiffLine{Kind: api.LineAdded, New: 1, Text: "a", NoNewline: true}),
			},
			colour: true,
			want:   "--- /dev/null\n+++ b/x\n@@ -0,0 +1,1 @@\n\x1b[32m+a\x1b[m\n\\ No newline at end of file\n",
		},
		"a mode": {
			diff: api.Diff{Change: api.Change{By: api.ByYou}, OldMode: "100644", NewMode: "100755"},
			want: "old mode 100644\nnew mode 100755\n(your save)\n",
		},
	} {
		var out strings.Builder
		if printDiff(&out, "x", test.diff, test.colour); out.String() != "diff a/x b/x\n"+test.want {
			t.Errorf("%s: got %q", name, out.String())
		}
	}
}
