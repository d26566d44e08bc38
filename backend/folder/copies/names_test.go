package copies

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWhichSystemsAllowAName(t *testing.T) {
	for name, want := range map[string]string{
		"a b.txt": "ldw", "项目é": "ldw", "console": "ldw", "com10": "ldw", "notes~": "ldw", strings.Repeat("n", 255): "ldw",
		"a:b": "ld", `a\b`: "ld", "a?": "ld", "new\nline": "ld", "end.": "ld", "end ": "ld", "NUL": "ld",
		"aux.tar.gz": "ld", "Com1 .txt": "ld", "LPT²": "ld", "SECRET~1.TXT": "ld",
		"latin\xe9": "l", strings.Repeat("项", 100): "dw", strings.Repeat("n", 256): "", "..": "", "a/b": "",
	} {
		got := ""
		for _, goos := range []string{"linux", "darwin", "windows"} {
			if illegal(goos, name) == "" {
				got += goos[:1]
			}
		}
		if got != want {
			t.Errorf("%q is allowed on %q, want %q", name, got, want)
		}
	}
}

func TestEverySpellingOfGit(t *testing.T) {
	for name, want := range map[string]bool{
		".git": true, ".GIT": true, ".Git ": true, ".git. .": true, "git~1": true, ".git::$INDEX_ALLOCATION": true,
		`a\.git\b`: true, ".\ufeffgit": true, ".gıt": true,
		".github": false, ".gitignore": false, "git": false, "a.git": false, ".git.bak": false,
	} {
		if isGit(name) != want {
			t.Errorf("isGit(%q) is not %v", name, want)
		}
	}
}

func TestAVersionBesideALongNameFits(t *testing.T) {
	name := strings.TrimPrefix(beside("folder/"+strings.Repeat("项", 85), ".agent-123456"), "folder/")
	if illegal("linux", name) != "" || !utf8.ValidString(name) || !strings.HasSuffix(name, "项.agent-123456") {
		t.Errorf("got %q", name)
	}
}
