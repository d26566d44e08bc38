package ansi

import "testing"

func TestSequencesAreStrippedWhereverAWriteEnds(t *testing.T) {
	for output, want := range map[string]string{
		"\x1b[1;31mré\x1b[0m\td\r\n":                        "ré\td\r\n",
		"\x1b]0;títle\aa\x1b]8;;x\x1b\\b\x1bPq#0\x1b\\c":    "abc",
		"\x1b(Ba\x1b7b\x1b[?25lc\x1b[5 qd\x1b\x1b[me":       "abcde",
		"\x1b]0;never ended\nnext\x1b[12\nlast\x1bé\x1b[1;": "\nnext\nlasté",
	} {
		for cut := range len(output) + 1 {
			var stripper Stripper
			first := string(stripper.Strip([]byte(output[:cut])))
			if got := first + string(stripper.Strip([]byte(output[cut:]))); got != want {
				t.Errorf("%q cut at %d: got %q", output, cut, got)
			}
		}
	}
}

func TestOnlySomeControlCharactersEndASequence(t *testing.T) {
	for output, want := range map[string]State{
		"\x1b[1\n\x7f": InControl, "\x1b[1\x18": InText, "\x1b(\r": InShort, "\x1b([": InText,
		"\x1b]0;a\n": InString, "\x1b]0;a\a": InText, "\x1b]0;a\x1a": InText, "\x1b]0;a\x1b": AfterEscape,
	} {
		var state State
		for _, b := range []byte(output) {
			state = state.Next(b)
		}
		if state != want {
			t.Errorf("%q: state %d, want %d", output, state, want)
		}
	}
}
