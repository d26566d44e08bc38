package agent

import "testing"

func TestAPromptStaysText(t *testing.T) {
	for prompt, want := range map[string]string{
		"Fix the cart\r\n\tand test it\n": "Fix the cart\n\tand test it",
		"- one\n- two":                    "- one\n- two",
		" /clear the cache":               "Prompt: /clear the cache",
		"\n!rm -rf dist":                  "Prompt: !rm -rf dist",
		"Exit":                            "Prompt: Exit",
		"update":                          "update ",
		"look at @src":                    "look at @src ",
		`it is in C:\`:                    `it is in C:\ `,
		"a \x1b[201~\x03\u009b\x00 ü👩‍💻": `a \x1b[201~\x03\u009b\x00 ü👩‍💻`,
	} {
		if got := AsText(prompt); got != want || AsText(got) != got {
			t.Errorf("%q: got %q, want %q", prompt, got, want)
		}
	}
}
