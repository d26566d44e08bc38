//go:build unix

package checkpoint

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"paddock/backend/api"
)

func TestHunksLeadFromTheOldTextToTheNew(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n", "\n", "a\r\n"}), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		old := text.Draw(t, "old")
		now := slices.Clone(old)
		for range rapid.IntRange(0, 4).Draw(t, "edits") {
			at := rapid.IntRange(0, len(now)).Draw(t, "at")
			now = slices.Replace(now, at, min(len(now), at+rapid.IntRange(0, 3).Draw(t, "cut")), text.Draw(t, "inserted")...)
		}
		all, _ := DiffText(strings.Join(old, ""), strings.Join(now, ""))
		var built []string
		taken := 0
		for _, hunk := range all {
			for _, line := range hunk.Lines {
				if line.Kind != api.LineAdded {
					built, taken = append(built, old[taken:line.Old-1]...), line.Old
					if old[line.Old-1] != line.Text+"\n" {
						t.Fatalf("old line %d is not %q", line.Old, line.Text)
					}
				}
				if line.Kind != api.LineRemoved {
					if built = append(built, line.Text+"\n"); len(built) != line.New {
						t.Fatalf("new line %d is numbered %d", len(built), line.New)
					}
				}
			}
		}
		if built = append(built, old[taken:]...); !slices.Equal(built, now) {
			t.Fatalf("the hunks give %q", built)
		}
	})
}

func TestHundredsOfScatteredEditsStaySmall(t *testing.T) {
	var old, now []string
	for i := range 5000 {
		old, now = append(old, fmt.Sprintln(i)), append(now, fmt.Sprintln(i))
		if i%10 == 5 {
			now[i] = fmt.Sprintln("changed", i)
		}
	}
	if all, count := DiffText(strings.Join(old, ""), strings.Join(now, "")); len(all) != 500 ||
		*count != (api.LineCount{Added: 500, Removed: 500}) {
		t.Errorf("%d hunks, %+v", len(all), count)
	}
}

func TestFilesAsPeopleSaveThemAreShown(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "utf16", "\xff\xfe\xe9\x00\n\x00", "latin", "\xe9\n", "crlf", "é\r\n", "unended", "é", "binary", "a\x00b", "empty", "")
	changes, err := s.Compare(Hash{}, s.scan())
	must(t, err)
	var shown []string
	for _, change := range changes {
		diff, err := Diff("/f", change, s.Folder, s.Folder)
		must(t, err)
		for _, hunk := range diff.Hunks {
			diff.Note += fmt.Sprintf("%q %v", hunk.Lines[0].Text, hunk.Lines[0].NoNewline)
		}
		shown = append(shown, diff.Note)
	}
	want := []string{"This is a binary file.", `"é\r" false`, "The file is empty.", `"é" false`, `"é" true`, `"é" false`}
	if !slices.Equal(shown, want) {
		t.Errorf("%q", shown)
	}
}

func TestEveryPathHasASpellingOfItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{`\`, "x", `\x`, "e9", "5c", "\xe9", "é", "\xc3", "/"})).Draw(t, "parts"),
			"")
		if spelled := Spell(path); !utf8.ValidString(spelled) || Unspell(spelled) != path {
			t.Fatalf("%q is spelled %q", path, spelled)
		}
	})
}

func TestFilesThatCanRunCodeAreRisky(t *testing.T) {
	risky := func(path string, kind Kind) bool {
		return Change{Path: path, Old: Entry{Kind: File}, New: Entry{Kind: kind}}.Describe("/f").Risky
	}
	for _, path := range []string{
		".vscode/tasks.json", "web/package.json", ".github/workflows/ci.yml", ".claude/settings.json", ".mcp.json", "a/.envrc", ".ENVRC",
		"Makefile", "vite.config.ts", ".husky/pre-commit", "sub/.git", ".GIT/config", "x.code-workspace",
	} {
		if !risky(path, File) {
			t.Errorf("%s is not risky", path)
		}
	}
	for _, path := range []string{"src/cart.ts", "README.md", "docs/package.json.md", ".github/CODEOWNERS", "makefile/notes.txt", ".env"} {
		if risky(path, File) {
			t.Errorf("%s is risky", path)
		}
	}
	if !risky(".github", Link) || !risky(".vscode", Link) || risky("package.json", None) || risky(".git", Dir) {
		t.Error("a link, a deletion or a repository is described wrongly")
	}
}
