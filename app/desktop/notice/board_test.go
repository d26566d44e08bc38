package notice

import (
	"strings"
	"testing"
)

func TestWhatIsOverIsWithdrawnInEachSystemsWay(t *testing.T) {
	for goos, want := range map[string]string{
		"linux": "clear | first | second |", "darwin": "clear | first | second |", "windows": "clear | | clear |",
	} {
		var calls []string
		note := func(call string) { calls = append(calls, call) }
		board := NewBoard(goos, Centre{Remove: note, Clear: func() { note("clear") }})
		board.Add("first", true)
		board.Add("second", true)
		board.Add("turn", false)
		note("|")
		board.Keep(func(id string) bool { return id != "first" })
		note("|")
		board.Keep(func(id string) bool { return id == "turn" })
		note("|")
		board.Keep(func(id string) bool { return id == "turn" })
		if got := strings.Join(calls, " "); got != want || board.Has("first") || !board.Has("turn") {
			t.Errorf("%s: got %q, want %q", goos, got, want)
		}
	}
}
