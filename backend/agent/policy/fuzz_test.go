package policy

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"paddock/backend/api"
)

// A pattern matches what the same regular expression does, and a command with a part that is not known might match whenever it could.
func FuzzPattern(f *testing.F) {
	f.Add("git * --force*", "git push --force-with-lease", byte(4), byte(4))
	f.Add("a*a", "a", byte(0), byte(1))
	f.Add("**b*", "abab", byte(1), byte(0))
	f.Fuzz(func(t *testing.T, pattern, text string, from, length byte) {
		if CheckRule(api.Rule{Effect: api.Deny, Pattern: pattern}) != nil || !utf8.ValidString(text) || strings.Contains(text, hole) {
			return
		}
		want := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`).MatchString(text)
		if got := matches(pattern, "*", text); got != want {
			t.Fatalf("%q on %q: %t", pattern, text, got)
		}
		start := min(int(from), len(text))
		if holed := text[:start] + hole + text[min(start+int(length), len(text)):]; want && !mightMatch(pattern, holed) {
			t.Errorf("%q matches %q, but is sure to miss %q", pattern, text, holed)
		}
	})
}
