//go:build unix

package guest

import (
	"fmt"
	"strings"
	"testing"
)

func TestReplayAsksTheTerminalNothing(t *testing.T) {
	s := newScrollback()
	const output = "a\x1b[c\x1b[6n\x1b[?2026$p\x1b]11;?\a\x1b[>q\x1b[31mb"
	fmt.Fprint(s, output)
	if replayed, _ := s.replay(); string(replayed) != "a\x1b[31mb" {
		t.Errorf("a new viewer got %q", replayed)
	}
	live, position, grown := s.since(0)
	fmt.Fprint(s, "more")
	<-grown
	if more, _, _ := s.since(position); string(live) != output || string(more) != "more" {
		t.Errorf("a live viewer got %q, then %q", live, more)
	}
}

func TestOldOutputIsDroppedButNotItsModes(t *testing.T) {
	s := newScrollback()
	fmt.Fprint(s, "\x1b[?2004;25h\x1b[?25l")
	for s.dropped == 0 {
		fmt.Fprint(s, strings.Repeat("日本語\n", 1000))
	}
	behind, position, _ := s.since(1)
	start, _, _ := strings.Cut(string(behind), "\n")
	if start != "\x1bc\x1b[?2004h\x1b[?25l" && start != "\x1bc\x1b[?25l\x1b[?2004h" || position != s.end() {
		t.Errorf("a viewer that fell behind starts with %q", start)
	}
	if len(behind) < keptOutput || len(behind) > 2*keptOutput {
		t.Errorf("kept %d bytes", len(behind))
	}
}
