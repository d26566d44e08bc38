//go:build unix

package tool

import (
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"paddock/backend/api"
)

func TestNeedlesLoseNoMatch(t *testing.T) {
	patterns := joined("a", "B", "k", "s", "é", "ß", "1", ".", "|", "*", "?", "+", "{2}", "{0,2}",
		"(?i)", "(a|Bk)", "(s|)", `\d`, "[ab]", "[^a]", `\b`, "^", "$")
	texts := joined("a", "A", "b", "B", "k", "K", "\u212a", "s", "\u017f", "é", "É", "ß", "1", " ", "\n")
	rapid.Check(t, func(t *rapid.T) {
		source, text := patterns.Draw(t, "pattern"), texts.Draw(t, "text")
		pattern, err := compileLinePattern(source)
		if err != nil {
			return
		}
		s := newScanner(pattern, 0, maxResults)
		s.scanLines([]byte(text), true)
		var got, want []string
		for _, match := range s.found.matches {
			got = append(got, match.Text)
		}
		plain := regexp.MustCompile(source)
		for line := range strings.Lines(text) {
			if line = strings.TrimSuffix(line, "\n"); plain.MatchString(line) {
				want = append(want, line)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestGrepAcrossPieces(t *testing.T) {
	workspace := newWorkspace(t)
	lines := make([]string, 3000)
	for i := range lines {
		lines[i] = fmt.Sprintf("%d %s", i, strings.Repeat("x", i%700))
	}
	save(workspace.Workdir+"/file", strings.Join(lines, "\r\n"))
	got := must(workspace.Grep(t.Context(), api.GrepArgs{Pattern: `[05] `, MaxResults: 599, ContextLines: 4}))
	if len(got.Matches) != 599 || !got.Truncated {
		t.Fatalf("%d matches, truncated: %v", len(got.Matches), got.Truncated)
	}
	for n, match := range got.Matches[1:] {
		i := 5 * (n + 1)
		want := api.GrepMatch{Path: "file", Line: i + 1, Text: lines[i], Before: lines[i-4 : i], After: lines[i+1 : i+5]}
		if !reflect.DeepEqual(match, want) {
			t.Fatalf("got %.20v, want %.20v", match, want)
		}
	}
}

func TestSearchResultsAreBounded(t *testing.T) {
	workspace := newWorkspace(t)
	save(workspace.Workdir+"/escapes", strings.Repeat(strings.Repeat("<", 3000)+"\n", 1000))
	found := must(workspace.Grep(t.Context(), api.GrepArgs{Pattern: "<", MaxResults: maxResults, ContextLines: maxContextLines}))
	if size := len(must(json.Marshal(found))); !found.Truncated || len(found.Matches) == 0 || size > 40<<20 {
		t.Errorf("%d matches in %d bytes, truncated: %v", len(found.Matches), size, found.Truncated)
	}

	for i := range maxResults + 1 {
		check(os.Link(workspace.Workdir+"/escapes", fmt.Sprintf("%s/%05d", workspace.Workdir, i)))
	}
	listed := must(workspace.Glob(t.Context(), api.GlobArgs{Pattern: "[0-9]*"}))
	if !listed.Truncated || len(listed.Files) != maxResults || listed.Files[maxResults-1] != "09999" {
		t.Errorf("%d files, truncated: %v", len(listed.Files), listed.Truncated)
	}
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	workspace := newWorkspace(t)
	git := func(args ...string) string {
		command := exec.Command("git", args...)
		command.Dir, command.Env = workspace.Workdir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		return string(must(command.Output()))
	}
	git("init")
	for _, folder := range []string{"", "a/", "a/b/", "b/", "b/a/", "a/b/a/"} {
		for _, name := range []string{"x.o", "y1", "{x}", "#x", "x "} {
			save(filepath.Join(workspace.Workdir, folder+name), "hit")
		}
	}
	rule := rapid.Custom(func(t *rapid.T) string {
		names := []string{"a", "b", "*", "**", "*.o", "y?", "y[[:digit:]]", "[!x]*", "{x}", "#x", `\#x`, `x\ `}
		return rapid.SampledFrom([]string{"", "", "!", "/", "!/"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(names), 1, 3).Draw(t, "names"), "/") +
			rapid.SampledFrom([]string{"", "", "/", " "}).Draw(t, "end")
	})
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		for _, file := range []string{".git/info/exclude", ".gitignore", "a/.gitignore"} {
			save(filepath.Join(workspace.Workdir, file), strings.Join(rapid.SliceOfN(rule, 0, 4).Draw(t, file), "\n"))
		}
		want := slices.DeleteFunc(strings.Split(git("ls-files", "-z", "--others", "--exclude-standard"), "\x00"),
			func(path string) bool { return path == "" || strings.HasSuffix(path, ".gitignore") })
		var got []string
		for _, match := range must(workspace.Grep(ctx, api.GrepArgs{Pattern: "hit"})).Matches {
			got = append(got, match.Path)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	})
}

func TestWorktreeUsesItsRepositorysExcludes(t *testing.T) {
	workspace := newWorkspace(t)
	save(workspace.Workdir+"/main/.git/info/exclude", "private\n")
	save(workspace.Workdir+"/main/.git/worktrees/tree/commondir", "../..\n")
	save(workspace.Workdir+"/tree/.git", "gitdir: ../main/.git/worktrees/tree\n")
	save(workspace.Workdir+"/tree/private", "hit")
	if got := must(workspace.Grep(t.Context(), api.GrepArgs{Pattern: "hit", Cwd: "tree"})).Matches; len(got) > 0 {
		t.Errorf("found %v", got)
	}
}

func BenchmarkGrep(b *testing.B) {
	workspace := Workspace{Workdir: filepath.Join(build.Default.GOROOT, "src")}
	for _, pattern := range []string{"ErrUnexpectedEOF", "internet", `func \w+Timeout\(`, `\d{4}-\d\d-\d\d`} {
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				must(workspace.Grep(b.Context(), api.GrepArgs{Pattern: pattern, MaxResults: maxResults}))
			}
		})
	}
}
