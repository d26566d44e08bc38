package status

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheLineShowsOnlyInASilenceAndLeavesNoTrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		line := New(&screen, func() int { return 80 })
		out := line.Beside(&screen)
		after := func(pause time.Duration, what, want string) {
			t.Helper()
			time.Sleep(pause)
			line.mu.Lock()
			defer line.mu.Unlock()
			if got := screen.String(); got != want {
				t.Errorf("%s: got %q, want %q", what, got, want)
			}
			screen.Reset()
		}
		drawn := func(text string) string { return fmt.Sprintf("%s\x1b[K\x1b[%dD", text, len([]rune(text))) }
		const erased = "\x1b[K"

		line.Wait("Quick")()
		after(time.Minute, "a quick call", "")
		done := line.Call(http.MethodPost, "/v1/local/sandboxes?a=b/c")
		after(2*time.Second, "a slow call", drawn("Creating the sandbox… 1s")+drawn("Creating the sandbox… 2s"))
		fmt.Fprint(out, "Go on? ")
		after(8*time.Second, "a question", erased+"Go on? ")
		line.EndLine()
		after(redraw, "its answer", drawn("Creating the sandbox… 10s"))
		done()
		after(time.Minute, "its end", erased)

		done = line.Yield("Waiting")
		fmt.Fprint(out, "\x1b[2J\x1b]0;a tit")
		after(time.Second, "half a sequence", "\x1b[2J\x1b]0;a tit")
		fmt.Fprint(out, "le\a")
		after(redraw, "a blank screen", "le\a"+drawn("Waiting… 1s"))
		fmt.Fprint(out, "> \r\n")
		defer line.Wait("Answering a card")()
		after(time.Minute, "a program's screen", erased+"> \r\n")
		done()
	})
}
