package doctor

import (
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	secrets := secretsIn([]string{"https_proxy=me:p%40ss/word@127.0.0.1:3128", "MY_TOKEN=from-the-shell", "LANG=plain"})
	secrets = append(secrets, "1", "made up", "made up and \"long\"\nkey")
	for text, want := range map[string]string{
		"plain, 1 core, dial 127.0.0.1:3128":                  "plain, 1 core, dial 127.0.0.1:3128",
		"p@ss/word p%40ss/word from-the-shell":                "_ _ _",
		`said="made up and \"long\"\nkey" made+up made%20up`:  `said="_" _ _`,
		"bWFkZSB1cA== is base64":                              "_== is base64",
		"GET https://who:un@known@127.0.0.1/a?sig=abc failed": "GET https://_@127.0.0.1/a?_ failed",
		`Authorization: Bearer abcdefgh1 {"token": "a b"}`:    `Authorization: Bearer _ {"token": _}`,
		"API_KEY=abc sk-ant-made-up-0123456789 paddock://a#b": "API_KEY=_ _ paddock://_",
		"a -----BEGIN EC PRIVATE KEY-----\nMHc\n":             "a _",
	} {
		if got := strings.ReplaceAll(redact(text, secrets), removed, "_"); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
