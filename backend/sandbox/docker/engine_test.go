package docker

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestOnlyWhatWasTriedWorks(t *testing.T) {
	for _, answer := range []string{"", "[]", "{", `[{"part": "run"}]`} {
		if found := readTrials(answer); found.State != api.InnerFailed || len(found.Parts) > 0 {
			t.Errorf("%q: %+v", answer, found)
		}
	}
	failure := `\u001b[2J` + strings.Repeat("x", 5000)
	found := readTrials(`[{"part": "engine"}, {"part": "run"}, {"part": "made-up"}, {"part": "build", "failure": "` + failure + `"}]`)
	if found.State != api.InnerRunning || len(found.Parts) != len(parts) || whole(found) {
		t.Fatalf("%+v", found)
	}
	for _, part := range found.Parts {
		if part.Works != (part.ID == "run") || part.Works != (part.Reason == "") ||
			len(part.Reason) > 1000 || strings.Contains(part.Reason, "\x1b") {
			t.Errorf("%+v", part)
		}
	}
}
