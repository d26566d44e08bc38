package secret

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// What is read from a .env file is text, reads back once it is quoted, and is the same with CRLF. No error quotes the file.
func FuzzParseEnv(f *testing.F) {
	for _, content := range []string{asWritten, "\xff\xfeA\x00=\x001\x00", "A=\"open", "A='a' b", "A=\xff", "\ufeffexport A=${B};\r"} {
		f.Add([]byte(content))
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", `\r`, "$", `\$`)
	faults := regexp.MustCompile(`^(Line \d+ (is not of|opens a|has a value)[\w =-]+|The file is not text.*|A .env file can hold.*)\.`)
	same := func(a, b Variable) bool { return a.Name == b.Name && a.Value == b.Value }
	f.Fuzz(func(t *testing.T, content []byte) {
		variables, err := ParseEnv(content)
		if err != nil {
			if !faults.MatchString(err.Error()) {
				t.Errorf("an unknown error: %v", err)
			}
			return
		}
		quoted := ""
		for _, variable := range variables {
			if quoted += variable.Name + `="` + quote.Replace(variable.Value) + "\"\n"; !utf8.ValidString(variable.Value) ||
				strings.Contains(variable.Value, "\x00") {
				t.Errorf("%+v is not text", variable)
			}
		}
		spellings := []string{quoted}
		if text := string(content); utf8.ValidString(text) && !strings.Contains(text, "\r") {
			spellings = append(spellings, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
		}
		for _, spelling := range spellings {
			if again, err := ParseEnv([]byte(spelling)); len(spelling) <= MaxEnvFile && (err != nil || !slices.EqualFunc(again, variables, same)) {
				t.Errorf("%q gives %+v, but %q gives %+v: %v", content, variables, spelling, again, err)
			}
		}
	})
}
