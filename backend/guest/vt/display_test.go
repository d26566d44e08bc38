package vt

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paddock/backend/api"
)

func flood(d *Display) (all string) {
	lines := strings.Repeat("a line\r\n", 4000)
	for range 40 {
		fmt.Fprint(d, lines)
	}
	fmt.Fprint(d, "the end")
	return strings.Repeat(lines, 40) + "the end"
}

func TestASlowViewerMissesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := NewDisplay(api.Size{}, nil)
		v, seen := d.Join(false), make(chan string)
		go func() {
			var output []byte
			for !strings.HasSuffix(string(output), "the end") {
				time.Sleep(viewerTimeout / 2)
				output = append(output, d.Take(v)...)
			}
			seen <- string(output)
		}()
		if sent, got := flood(d), <-seen; got != sent {
			t.Errorf("%d of %d bytes arrived", len(got), len(sent))
		}
	})
}

func TestAStuckViewerIsLeftBehindAndRedrawn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := NewDisplay(api.Size{}, nil)
		v, began := d.Join(false), time.Now()
		fmt.Fprint(d, "\x1b[?2004h\x1b[?1049h")
		if flood(d); time.Since(began) != viewerTimeout {
			t.Errorf("the program waited for %v", time.Since(began))
		}
		got := string(d.Take(v))
		if !strings.HasPrefix(got, fullReset) || !strings.Contains(got, "the end") || !strings.Contains(got, "\x1b[?2004h") || len(got) > 1000 {
			t.Errorf("it got %.1000q", got)
		}
	})
}

func TestQuestionsAreAnsweredOnce(t *testing.T) {
	var answers string
	d := NewDisplay(api.Size{}, func(reply string) { answers += reply })
	fmt.Fprint(d, "ab\x1b[6n")
	v := d.Join(true)
	fmt.Fprint(d, "c\x1b[6n")
	if seen := string(d.Take(v)); answers != "\x1b[1;3R" || strings.Count(seen, "\x1b[6n") != 1 {
		t.Errorf("the guest answered %q, and the viewer saw %q", answers, seen)
	}
}
