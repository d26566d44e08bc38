package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestTheLogTakesEachEntryOnceAndStaysSmall(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	add := func(guest string, seq int64, text string) int {
		t.Helper()
		added, err := (&agentLog{path: path}).add(guest, api.AgentLogEntry{Seq: seq, Kind: api.LogReply, Text: text}) // a new service's
		if err != nil {
			t.Fatal(err)
		}
		return len(added)
	}
	if got := [...]int{add("a", 1, "one"), add("", 0, "two"), add("a", 1, "one"), add("b", 1, "cut")}; got != [...]int{1, 1, 0, 1} {
		t.Errorf("added %v", got)
	}
	info, _ := os.Stat(path)
	if err := os.Truncate(path, info.Size()-5); err != nil {
		t.Fatal(err)
	}
	add("b", 1, "three")
	log := &agentLog{path: path}
	if page, _ := log.after(1); len(page) != 2 || page[0].Text != "two" || page[1].Text != "three" || page[1].Seq != 3 {
		t.Errorf("after a crash: %+v", page)
	}
	for range 50 {
		_, _ = log.add("", api.AgentLogEntry{Kind: api.LogPrompt, Text: strings.Repeat("x", api.MaxPrompt)})
	}
	info, _ = os.Stat(path)
	first, _ := log.after(0)
	if last, _ := log.after(52); info.Size() > maxLog || first[0].Seq < 10 || len(first) != 3 || len(last) != 1 {
		t.Errorf("%d bytes, with a first page of %d from %d, and a last of %d", info.Size(), len(first), first[0].Seq, len(last))
	}
}

func TestTheActivityFollowsTheLog(t *testing.T) {
	activity := ""
	for _, step := range []struct {
		entry api.AgentLogEntry
		want  string
	}{
		{api.AgentLogEntry{Kind: api.LogTool, Tool: "Edit", Text: "/shop/src/theme.css"}, "editing theme.css"},
		{api.AgentLogEntry{Kind: api.LogReply, Text: "Now the tests."}, "editing theme.css"},
		{api.AgentLogEntry{Kind: api.LogTool, Tool: "Bash", Text: "npm ci &&\n npm test"}, "running npm ci && npm test"},
		{api.AgentLogEntry{Kind: api.LogOutput}, ""},
		{api.AgentLogEntry{Kind: api.LogTool, Tool: "mcp__docs__find"}, "using mcp__docs__find"},
		{api.AgentLogEntry{Kind: api.LogPrompt}, ""},
	} {
		if activity = activityAfter(activity, step.entry); activity != step.want {
			t.Errorf("after %+v: %q, want %q", step.entry, activity, step.want)
		}
	}
}
