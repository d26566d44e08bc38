package visible

import "testing"

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`é 日本 'a' \d`:          `é 日本 'a' \d`,
		"a\nb\t\r\x1b[2K\x7f":  `a\nb\t\r\x1b[2K\x7f`,
		"\u202e\u200b\u00a0":   `\u202e\u200b\u00a0`,
		"\u3164\ufe0f\xff\x00": `\u3164\ufe0f\xff\x00`,
		"\U000e0041":           `\U000e0041`,
	} {
		if got := Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
