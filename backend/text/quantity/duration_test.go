package quantity

import (
	"testing"
	"time"

	"paddock/backend/api"
)

func TestDurationsAreReadAsPeopleTypeThem(t *testing.T) {
	for want, texts := range map[time.Duration][]string{
		0:                {"0", "0s", "off", " Never "},
		45 * time.Second: {"45s", "45 seconds", "0.75m"},
		90 * time.Minute: {"90", "90m", "90 Minutes", "1.5h", "1,5 h", "1h30m", "1h30", "1 h 30 min", "1\u00a0hour 30\u00a0mins"},
		36 * time.Hour:   {"1d12h", "1.5 days", "36h"},
	} {
		for _, text := range append(texts, Time(want)) {
			if got, err := Duration(text); got != want || err != nil {
				t.Errorf("%q: got %v, %v, want %v", text, got, err, want)
			}
		}
	}
	for _, text := range []string{
		"", "soon", "-5m", "5 months", "500ms", "0.1s", "30m1h", "1s30", "1 30", "1..5h", "366d", "999999999999999h",
	} {
		if got, err := Duration(text); !api.HasCode(err, api.CodeInvalid) {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
