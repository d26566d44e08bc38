//go:build unix

package guest

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestEachMemoryKillExplainsOneEnd(t *testing.T) {
	var count int64
	kills := &memoryKills{count: func() int64 { return count }, cap: func() int64 { return 64 << 20 }}
	ends := func(what string, began int64, code int, want bool) {
		t.Helper()
		kills.seenAt = kills.seenAt.Add(time.Hour) // however slowly this runs
		if got := kills.exit(began, code, io.Discard, "\n").OutOfMemory; got != want {
			t.Errorf("%s: out of memory is %t", what, got)
		}
	}
	ends("a plain kill", 0, exitKilled, false)
	count++
	ends("a command that lost a child", 0, 1, true)
	ends("a command that began afterwards", 1, exitKilled, false)
	ends("the one that was killed", 0, exitKilled, true)
	ends("a plain kill of an older command", 0, exitKilled, false)
	count++
	kills.look()
	kills.seenAt = time.Now().Add(-2 * time.Hour)
	ends("a plain kill long after a background job's", 1, exitKilled, false)

	count++
	var screen strings.Builder
	terminal := &annotated{Writer: &screen, kills: kills}
	for _, output := range []string{"$ make\r\nKilled", "\r\n$ echo Killed\r\n", "Killed\r\n"} {
		_, _ = terminal.Write([]byte(output))
	}
	got := screen.String()
	if !strings.HasPrefix(got, "$ make\r\nKilled\r\n[The sandbox ran out of memory") ||
		!strings.HasSuffix(got, "]\r\n$ echo Killed\r\nKilled\r\n") {
		t.Errorf("the terminal shows %q", got)
	}
}
