package hooks

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAnEarlierTurnsEndThatIsWrittenLateEndsNoOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "transcript")
	followed, lines := transcriptFromNow(path), ""
	for _, when := range []time.Duration{-time.Hour, time.Hour} {
		lines += `{"text":"interrupted","timestamp":"` + time.Now().Add(when).UTC().Format(time.RFC3339Nano) + "\"}\n"
		if err := os.WriteFile(path, []byte(lines), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := followed.gains([]string{"interrupted"})["interrupted"]; got != (when > 0) {
			t.Errorf("a line dated %v from the start counts: %v", when, got)
		}
	}
}
