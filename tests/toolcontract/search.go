package toolcontract

import (
	"fmt"
	"os"
	"strings"

	"paddock/backend/api"
)

var (
	globCases = cases{
		{"patterns", globPatterns},
		{"refusals", func(f *fixture) {
			f.refuses("glob", api.GlobArgs{Pattern: "[a"}, api.CodeInvalid, "not valid")
			f.refuses("glob", api.GlobArgs{Pattern: strings.Repeat("{a,b}", 40)}, api.CodeTooLarge, "combinations")
			f.refuses("glob", api.GlobArgs{Pattern: "*", Cwd: f.path("missing")}, api.CodeNotFound, "missing")
		}},
	}
	grepCases = cases{
		{"context", grepContext},
		{"patterns and include", grepPatterns},
		{"files as people save them", grepEncodings},
		{"ignored files", grepSkipsIgnored},
		{"truncation", grepTruncates},
		{"refusals", func(f *fixture) {
			f.refuses("grep", api.GrepArgs{Pattern: "f(x"}, api.CodeInvalid, "missing closing )")
			f.refuses("grep", api.GrepArgs{Pattern: "x", Include: "{a"}, api.CodeInvalid, "not valid")
			f.refuses("grep", api.GrepArgs{Pattern: "x", ContextLines: 1000}, api.CodeInvalid, "contextLines")
			f.refuses("grep", api.GrepArgs{Pattern: "x", Cwd: f.path("missing")}, api.CodeNotFound, "missing")
		}},
	}
)

func globPatterns(f *fixture) {
	f.saveAll("", "a.go", "a/b.go", "a/c/d.ts", "a-b.ts", ".hidden.go", "vendor/v.go", ".git/x.go", "$(touch x).md")
	f.must(os.Symlink(".", f.path("a/loop")))
	for _, c := range []struct {
		pattern, cwd string
		ignore, want []string
	}{
		{"*.go", "", nil, []string{".hidden.go", "a.go"}},
		{"**/*.{go,ts}", "", nil, []string{".hidden.go", "a-b.ts", "a.go", "a/b.go", "a/c/d.ts", "vendor/v.go"}},
		{"{a,vendor}/*.go", "", nil, []string{"a/b.go", "vendor/v.go"}},
		{"**/*.go", "", []string{"vendor/**", ".*"}, []string{"a.go", "a/b.go"}},
		{"./a/**", "", []string{"c"}, []string{"a/b.go", "a/loop"}},
		{"a/c/*", "", []string{"a"}, []string{}},
		{"**/*.ts", "a", nil, []string{"c/d.ts"}},
		{"../*.ts", "a", nil, []string{"../a-b.ts"}},
		{f.path("a/*.go"), "", nil, []string{"a/b.go"}},
		{"$(touch x).md", "", nil, []string{"$(touch x).md"}},
		{"missing/*", "", nil, []string{}},
	} {
		got := call[api.GlobResult](f, "glob", api.GlobArgs{Pattern: c.pattern, Cwd: f.path(c.cwd), Ignore: c.ignore})
		f.equal(c.pattern, got, api.GlobResult{Files: c.want})
	}
}

// grep searches the test's folder, or args.Cwd in it.
func (f *fixture) grep(args api.GrepArgs) api.GrepResult {
	f.Helper()
	args.Cwd = f.path(args.Cwd)
	return call[api.GrepResult](f, "grep", args)
}

// finds expects matches written as path:line and joined by spaces.
func (f *fixture) finds(args api.GrepArgs, want string) {
	f.Helper()
	var got []string
	for _, match := range f.grep(args).Matches {
		got = append(got, fmt.Sprint(match.Path, ":", match.Line))
	}
	f.equal(fmt.Sprintf("%+v", args), strings.Join(got, " "), want)
}

func grepContext(f *fixture) {
	f.save("sub/file", "hit one\r\n\r\nb\r\nc\r\nhit two\r\nd")
	f.equal("result", f.grep(api.GrepArgs{Pattern: "hit", ContextLines: 2}), api.GrepResult{Matches: []api.GrepMatch{
		{Path: "sub/file", Line: 1, Text: "hit one", After: []string{"", "b"}},
		{Path: "sub/file", Line: 5, Text: "hit two", Before: []string{"b", "c"}, After: []string{"d"}},
	}})
	f.equal("no match", f.grep(api.GrepArgs{Pattern: "absent"}), api.GrepResult{Matches: []api.GrepMatch{}})
}

func grepPatterns(f *fixture) {
	f.saveAll("func Alpha() {}\r\n\n// TODO 2024 -v\n", "a.go", "b/c.ts", "b/d.md")
	f.finds(api.GrepArgs{Pattern: `^func \w+\(\) \{\}$`, Include: "*.{go,ts}"}, "a.go:1 b/c.ts:1")
	f.finds(api.GrepArgs{Pattern: `(?i)ALPHA|todo`, Include: "b/*.md"}, "b/d.md:1 b/d.md:3")
	f.finds(api.GrepArgs{Pattern: `\d{4} -v`, Cwd: "b"}, "c.ts:3 d.md:3")
	f.finds(api.GrepArgs{Pattern: `^$`, Cwd: "b/c.ts"}, "c.ts:2")
}

func grepEncodings(f *fixture) {
	f.save("binary", "café\n\x00")
	f.save("bom", bom+"café")
	f.save("latin", "caf\xe9\r\n")
	f.save("mac", "x\rcafé\r")
	f.save("wide", utf16LE(bom+"x\r\ncafé\r\n"))
	f.shell("mkfifo fifo; ln -s bom link")
	f.finds(api.GrepArgs{Pattern: "^café$"}, "bom:1 latin:1 mac:2 wide:2")

	f.save("minified", strings.Repeat("é", 300_000)+"needle"+strings.Repeat("é", 300_000))
	matches := f.grep(api.GrepArgs{Pattern: "needle"}).Matches
	if len(matches) != 1 || len(matches[0].Text) > 2100 || !strings.Contains(matches[0].Text, "éneedleé") {
		f.Errorf("a long line is not cut around its match: %.200v", matches)
	}
}

func grepSkipsIgnored(f *fixture) {
	f.save(".git/info/exclude", "private\n")
	f.save(".gitignore", "# logs\r\n*.log\r\n!keep.log\r\n/top\r\nbuild/\r\nsub/gen/**\r\n")
	f.save("sub/.gitignore", "!sub.log\nlocal\n")
	f.saveAll("hit", ".git/config", "a.log", "top", "build/x", "private",
		"sub/a.log", "sub/gen/x", "sub/local", "sub/private", "sub/deep/local")
	f.saveAll("hit", ".env", "keep.log", "local", "sub/build", "sub/sub.log", "sub/top", "own/a.log", "own/.git/HEAD")
	f.finds(api.GrepArgs{Pattern: "hit"}, ".env:1 keep.log:1 local:1 own/a.log:1 sub/build:1 sub/sub.log:1 sub/top:1")
	f.finds(api.GrepArgs{Pattern: "hit", Cwd: "sub"}, "build:1 sub.log:1 top:1")
	f.finds(api.GrepArgs{Pattern: "hit", Cwd: "build"}, "x:1")
}

func grepTruncates(f *fixture) {
	var want []api.GrepMatch
	for i := range 120 {
		name := fmt.Sprintf("%02d/%03d", i/7, i)
		f.save(name, "hit\n")
		want = append(want, api.GrepMatch{Path: name, Line: 1, Text: "hit"})
	}
	for range 5 {
		f.equal("default", f.grep(api.GrepArgs{Pattern: "hit"}), api.GrepResult{Matches: want[:100], Truncated: true})
	}
	f.equal("three", f.grep(api.GrepArgs{Pattern: "hit", MaxResults: 3}), api.GrepResult{Matches: want[:3], Truncated: true})
	f.equal("exactly all", f.grep(api.GrepArgs{Pattern: "hit", MaxResults: 120}), api.GrepResult{Matches: want})
}
