package hooks

import (
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
)

func TestATurnsOutcomeAndWordsComeFromItsTranscript(t *testing.T) {
	play(t, func(p *played) {
		p.SetSigns(link.Signs{
			Endings: []string{`"end"`}, Replies: []link.Quote{{Line: `"said"`, Path: "said.text"}}, Failures: []link.Quote{{Path: "end.error"}},
		})
		for _, test := range []struct{ line, want string }{
			{`{"end": {}}`, "interrupted The turn was interrupted."},
			{`{"end": {"error": "401 {\"error\": {\"message\": \"Bad key.\"}}"}}`, "failed 401 Bad key."},
		} {
			before, _ := p.status(0)
			p.hook(link.TurnStarts, "a prompt")
			p.writes(p.file, strings.Repeat("x", 3*maxLine)+"\n", `{"said": [{"text": "One."}, {"tool": 1},`)
			p.writes(p.file, ` {"text": "Two."}]}`+"\n", test.line+"\n")
			p.is(api.AgentFinished, link.TurnStarts)
			report, _ := p.status(int64(len(before.Log)))
			got := fmt.Sprint(report.Outcome, " ", report.Reason)
			if got != test.want || len(report.Log) != 3 || report.Log[1].Text != "One.\nTwo." {
				t.Errorf("got %q, want %q, with %+v", got, test.want, report.Log)
			}
		}
	})
}

func TestALongLogIsSentInBatches(t *testing.T) {
	var log journal
	for range 10 {
		log.add(api.LogPrompt, "", strings.Repeat("x", api.MaxPrompt))
	}
	if first, more := log.after(0); len(first) != 1 || first[0].Seq != 6 || !more {
		t.Errorf("the first batch has %d entries, from %d", len(first), first[0].Seq)
	}
	if last, more := log.after(9); len(last) != 1 || more {
		t.Errorf("the last batch has %d entries", len(last))
	}
}
