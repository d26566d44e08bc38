package secret

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const asWritten = `# Keys of the café
PLAIN=one
export EXPORTED=two

  SPACED  =  three four  # a comment
export=five
DOUBLE="a \"b\" #c\n\d" # a comment
SINGLE='pa$$word\n "é"'
TICKS=` + "`it's`" + `
HASH=#fff#a
EMPTY=
COMMENTED= # nothing
EQUALS=YQ==
LINES="-----BEGIN-----
# kept

-----END-----"
dotted.name-1=pa$word
PLAIN=later`

func TestEnvFileAsPeopleSaveIt(t *testing.T) {
	want := fmt.Sprint([]Variable{
		{Name: "PLAIN", Value: "later"}, {Name: "EXPORTED", Value: "two"}, {Name: "SPACED", Value: "three four"}, {Name: "export", Value: "five"},
		{Name: "DOUBLE", Value: "a \"b\" #c\n\\d"}, {Name: "SINGLE", Value: `pa$$word\n "é"`}, {Name: "TICKS", Value: "it's"},
		{Name: "HASH", Value: "#fff#a"}, {Name: "EMPTY"}, {Name: "COMMENTED"}, {Name: "EQUALS", Value: "YQ=="},
		{Name: "LINES", Value: "-----BEGIN-----\n# kept\n\n-----END-----"}, {Name: "dotted.name-1", Value: "pa$word"},
	})
	crlf := strings.ReplaceAll(asWritten, "\n", "\r\n") + "\r\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(asWritten)
	for name, content := range map[string]string{
		"plain": asWritten, "CRLF and BOM": "\ufeff" + crlf, "CR": strings.ReplaceAll(asWritten, "\n", "\r"), "UTF-16LE": little, "UTF-16BE": big,
		"joined": "#\n\ufeff" + asWritten, "a comment in Latin-1": strings.Replace(asWritten, "é", "\xe9", 1),
		"all in Latin-1": strings.ReplaceAll(asWritten, "é", "\xe9"),
		"for a shell":    "#!/bin/sh\nset -a\nset -euo pipefail\nDEBUG\nverbose # too\n" + asWritten + "\nexport PLAIN HASH\nset +a",
	} {
		if got, err := ParseEnv([]byte(content)); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: %v\n%+v", name, err, got)
		}
	}
}

func TestReferencesAreMarkedAndNotExpanded(t *testing.T) {
	for value, refers := range map[string]bool{
		`${B}/x`: true, `"$(cat key)"`: true, `$OTHER`: true, `'${B}'`: false, `"\${B}"`: false, `$2a$10$x`: false,
	} {
		if got, err := ParseEnv([]byte("B=b\nA=" + value)); err != nil || got[1].Refers != refers || !strings.Contains(got[1].Value, "$") {
			t.Errorf("%s: %+v, %v", value, got, err)
		}
	}
}

func TestBadEnvFileIsRefusedByLineAndUnquoted(t *testing.T) {
	for content, want := range map[string]string{
		"A=1\r\n\r\nmade-up-key\r\n":           "Line 3 is not",
		"A='x\ny'\nB=\"made-up\nC=1":           "Line 3 opens a quote",
		"A=\"made-up\nB=\"made-up\"":           "Line 1 has a value that goes on",
		"A=made-up\nRestOfIt0":                 "Line 2 is not",
		`A="made-up\`:                          "Line 1 opens a quote",
		"A=made-up-caf\x81":                    "Line 1 has a value that is not UTF-8",
		`{"key": "made-up"}`:                   "Line 1 is not",
		"A\x00=\x00made-up":                    "not text",
		strings.Repeat("A=made-up\n", 100_000): "512 KB",
	} {
		if _, err := ParseEnv([]byte(content)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "made-up") {
			t.Errorf("%.40q: %v", content, err)
		}
	}
}

func TestWhatLooksLikeAKey(t *testing.T) {
	for line, want := range map[string]bool{
		"STRIPE_KEY=made-up-key": true, "db_password=made-up-key": true, "X=ghp_made-up": true, "DB=postgres://me:made-up@db/shop": true,
		"MAX_TOKENS=10000000": false, "MONKEY=capuchin": false, "USE_TOKEN=true": false, "URL=http://localhost:3000/@me": false,
	} {
		if name, value, _ := strings.Cut(line, "="); LooksLikeKey(name, value) != want {
			t.Errorf("%s: want %t", line, want)
		}
	}
}
