package vt

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func after(cols, rows int, output string) *Screen {
	s := New(cols, rows)
	fmt.Fprint(s, output)
	return s
}

// text shows the rows with | between them, and then the cursor.
func text(s *Screen) string {
	var lines []string
	for _, line := range s.shown.rows {
		plain := make([]cell, len(line.cells))
		for x, c := range line.cells {
			plain[x].char = c.char
		}
		lines = append(lines, strings.TrimRight(string(appendCells(nil, plain)), " "))
	}
	return fmt.Sprintf("%s @%d,%d", strings.Join(lines, "|"), s.x, s.y)
}

func TestItDrawsAsATerminalDoes(t *testing.T) {
	for output, want := range map[string]string{
		"abcde":                                 "abcde|| @5,0",
		"abcdef\r\ng\th":                        "abcde|f|g   h @5,2",
		"abcd日\b\bx":                            "abcd|x| @1,1",
		"1\r\n2\r\n3\r\n4":                      "2|3|4 @1,2",
		"1\r\n2\r\n3\x1b[2;3r\x1b[3H\n4":        "1|3|4 @1,2",
		"1\r\n2\r\n3\x1b[H\x1bM0":               "0|1|2 @1,0",
		"1\r\n2\r\n3\x1b[2H\x1b[L":              "1||2 @0,1",
		"1\r\n2\r\n3\x1b[H\x1b[2M":              "3|| @0,0",
		"abcde\x1b[2G\x1b[2P\x1b[@":             "a de|| @1,0",
		"abcde\x1b[2G\x1b[2X\x1b[5G\x1b[K":      "a  d|| @4,0",
		"ab\r\ncd\r\nef\x1b[2;1H\x1b[1J":        "| d|ef @0,1",
		"\x1b(0lq\x1b[2bk\x1b(Bq":               "┌───┐|q| @1,1",
		"\x1b[?7labcdefg":                       "abcdg|| @5,0",
		"ab\x1b[?1049h\x1b[3Hxyz\x1b[?1049lc":   "abc|| @3,0",
		"a\x1bP+q544e\x1b\\\x1b]8;;x\ab\xffc\a": "abc|| @3,0",
	} {
		if got := text(after(5, 3, output)); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func TestRedrawHasThePictureAndModesButNoQuestions(t *testing.T) {
	const modes = "\x1b[>1u\x1b[?2004h\x1b[?1000h\x1b[?25l\x1b=\x1b[>4;2m\x1b[5 q\x1b]0;title\a"
	s := after(20, 3, "prompt\x1b[?1049h"+modes+"\x1b[c\x1b[6n\x1b]11;?\a\x1b]52;c;eA==\a"+
		"\x1b[2H\x1b[1;4:3;38:2::1:2:3;48;5;9me\u0301"+strings.Repeat("\x1b[H.", 1e5))
	got := string(s.Redraw())
	for _, part := range []string{
		"prompt", "\x1b[?1049h", "\x1b[>1u", modes[len("\x1b[>1u"):], "\x1b[2H\x1b[0;1;4:3;38;2;1;2;3;48;5;9me\u0301",
	} {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from %q", part, got)
		}
	}
	if len(got) > 400 || strings.Contains(got, "[c") || strings.Contains(got, "[6n") || strings.Count(got, "\x1b]") != 1 {
		t.Errorf("too much is drawn again: %q", got)
	}
}

func TestHistoryIsBoundedAndKeepsLinesWhole(t *testing.T) {
	s := New(10, 3)
	for i := range 60_000 {
		fmt.Fprintf(s, "line number %d\r\n", i)
	}
	got := string(s.Redraw())
	if len(got) < keptHistory || len(got) > keptHistory+2*pageSize || !strings.Contains(got, "\r\nline number 59000\r\n") {
		t.Errorf("%d bytes are kept, ending in %q", len(got), got[len(got)-100:])
	}
}

func TestResizeWrapsAnew(t *testing.T) {
	s := after(10, 3, "one\r\nabcdefgh\r\n$ ")
	for _, step := range []struct {
		cols, rows int
		want       string
	}{{5, 3, "abcde|fgh|$ @2,2"}, {20, 4, "abcdefgh|$|| @2,1"}} {
		if s.Resize(step.cols, step.rows); text(s) != step.want || !strings.HasPrefix(string(s.Redraw()), "one\r\n") {
			t.Errorf("at %d columns: got %q, want %q", step.cols, text(s), step.want)
		}
	}
}

var pieces = strings.Fields(`a bcdefgh 日本 é \r \n \r\n \b \t ^7 ^8 ^M ^H ^(0 ^(B ^[A ^[2B ^[3C ^[D ^[H ^[3;4H
	^[99;99H ^[J ^[1J ^[2J ^[K ^[1K ^[2X ^[2@ ^[P ^[L ^[M ^[S ^[T
	^[3b ^[Z ^[3g ^[2;3r ^[r ^[4h ^[4l ^[?7l ^[?7h ^[?1049h ^[?1049l ^[?47h ^[?25l
	^[>1u ^[<u ^[=2;2u ^[!p ^[1;31m ^[44m ^[38;5;200m ^[m ^]0;x\a ^[ ^c`)

// A viewer who comes at any byte, after any resizes, ends up with what one who saw it all has.
func TestALateViewerSeesTheSame(t *testing.T) {
	spell := strings.NewReplacer("^", "\x1b", `\r`, "\r", `\n`, "\n", `\b`, "\b", `\t`, "\t", `\a`, "\a")
	output := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 60), func(drawn []string) string {
		return spell.Replace(strings.Join(drawn, ""))
	})
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := rapid.IntRange(2, 12).Draw(t, "cols"), rapid.IntRange(1, 6).Draw(t, "rows")
		s := after(7, 4, output.Draw(t, "first")+string(rapid.SliceOf(rapid.Byte()).Draw(t, "noise"))+"\x18")
		s.Resize(cols, rows)
		rest := output.Draw(t, "rest")
		cut := rapid.IntRange(0, len(rest)).Draw(t, "cut")
		fmt.Fprint(s, rest[:cut])
		late := after(cols, rows, string(s.Redraw()))
		// REP repeats what was printed just before, which a redraw changes.
		rest = strings.ReplaceAll(rest[cut:], "b", "C")
		fmt.Fprint(s, rest)
		fmt.Fprint(late, rest)
		if text(late) != text(s) || late.pen != s.pen || fmt.Sprint(late.modes, late.shown.keyboard) != fmt.Sprint(s.modes, s.shown.keyboard) {
			t.Fatalf("got %q with %v, want %q with %v", text(late), late.modes, text(s), s.modes)
		}
	})
}

func BenchmarkOutput(b *testing.B) {
	s, lines := New(120, 40), []byte(strings.Repeat("\x1b[32mok\x1b[m a line of ordinary output from a build, some sixty wide\r\n", 1000))
	b.SetBytes(int64(len(lines)))
	for b.Loop() {
		_, _ = s.Write(lines)
	}
}
