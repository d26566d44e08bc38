package toolcontract

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"paddock/backend/api"
)

const bom = "\ufeff"

var (
	readCases = cases{
		{"lines", readLines},
		{"files as people save them", readEncodings},
		{"refusals", func(f *fixture) {
			refusesOddFiles(f, "read", func(path string) any { return api.ReadArgs{Path: path} })
			f.refuses("read", api.ReadArgs{Path: f.save("a", "a"), Offset: -1}, api.CodeInvalid, "offset")
		}},
	}
	writeCases = cases{
		{"new file", writeCreates},
		{"mode and link survive", func(f *fixture) {
			keepsModeAndLink(f, "write", api.WriteArgs{Path: f.path("link"), Content: "new"})
		}},
		{"atomic", writeIsAtomic},
		{"read-only share", readOnlyShare},
		{"refusals", writeRefusals},
	}
	editCases = cases{
		{"other bytes survive", editKeepsBytes},
		{"mode and link survive", func(f *fixture) {
			keepsModeAndLink(f, "edit", api.EditArgs{Path: f.path("link"), OldText: "old", NewText: "new"})
		}},
		{"no match or several", editOccurrences},
		{"at the same time", editsAtOnce},
		{"refusals", func(f *fixture) {
			refusesOddFiles(f, "edit", func(path string) any { return api.EditArgs{Path: path, OldText: "a", NewText: "b"} })
			f.refuses("edit", api.EditArgs{Path: f.save("latin", "caf\xe9"), OldText: "caf", NewText: "→"}, api.CodeInvalid, "Latin-1")
			many := f.save("many", strings.Repeat("a", 1<<20))
			f.refuses("edit", api.EditArgs{Path: many, OldText: "a", NewText: strings.Repeat("b", 999), ReplaceAll: true},
				api.CodeTooLarge, "16 MiB")
		}},
	}
)

func readLines(f *fixture) {
	path := f.save("lines", "zero\none\r\ntwo")
	relative := filepath.Base(f.dir) + "/./lines"
	for _, c := range []struct {
		offset, limit int
		want          string
	}{{0, 0, "zero\none\r\ntwo"}, {1, 0, "one\r\ntwo"}, {1, 1, "one\r\n"}, {2, 9, "two"}, {9, 0, ""}} {
		got := call[api.ReadResult](f, "read", api.ReadArgs{Path: relative, Offset: c.offset, Limit: c.limit})
		f.equal(fmt.Sprint("lines ", c.offset, "+", c.limit), got, api.ReadResult{Path: path, Content: c.want})
	}
}

func readEncodings(f *fixture) {
	const text = "café €5\r\nend"
	for name, c := range map[string][2]string{
		"empty":                 {"", ""},
		"BOM":                   {bom + text, text},
		"UTF-16LE":              {utf16LE(bom + text + "🐎"), text + "🐎"},
		"UTF-16BE":              {utf16BE(bom + text), text},
		"UTF-16 without a mark": {utf16LE(text), text},
		"Latin-1":               {"caf\xe9 \x805\r\nend", text},
		"one stray byte":        {"caf\xe9 €5\r\nend", text},
	} {
		f.equal(name, call[api.ReadResult](f, "read", api.ReadArgs{Path: f.save(name, c[0])}).Content, c[1])
	}
}

func refusesOddFiles(f *fixture, tool string, args func(path string) any) {
	f.shell("mkfifo fifo; ln -s loop loop")
	f.must(os.Truncate(f.save("huge", ""), 1<<30))
	f.refuses(tool, args(f.path("missing")), api.CodeNotFound, "missing")
	f.refuses(tool, args(f.dir), api.CodeInvalid, "folder")
	f.refuses(tool, args(f.path("fifo")), api.CodeInvalid, "pipe")
	f.refuses(tool, args(f.path("loop")), api.CodeInvalid, "loop of links")
	f.refuses(tool, args(f.save("image", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDRa")), api.CodeInvalid, "binary")
	f.refuses(tool, args(f.path("huge")), api.CodeTooLarge, "16 MiB")
}

func writeCreates(f *fixture) {
	const content = "é\r\nno final newline"
	result := call[api.WriteResult](f, "write", api.WriteArgs{Path: filepath.Base(f.dir) + "/a/b c/new", Content: content})
	f.equal("result", result, api.WriteResult{Success: true, Path: f.path("a/b c/new")})
	f.equal("content", f.stored(result.Path), content)
	f.equal("folder", f.shell("ls -A 'a/b c'; echo commands can write it too >> 'a/b c/new'").Stdout, "new\n")

	f.shell("ln -s later dangling")
	call[api.WriteResult](f, "write", api.WriteArgs{Path: f.path("dangling"), Content: "x"})
	f.equal("through a dangling link", f.stored(f.path("later")), "x")
}

func keepsModeAndLink(f *fixture, tool string, args any) {
	f.shell(`printf old > script; chmod 754 script; ln -s "$PWD/script" link`)
	f.equal("result", call[api.WriteResult](f, tool, args), api.WriteResult{Success: true, Path: f.path("link")})
	f.equal("content", f.stored(f.path("script")), "new")
	info, err := os.Stat(f.path("script"))
	f.must(err)
	f.equal("mode", info.Mode(), os.FileMode(0o754))
	f.shell("test -L link")
}

// A file that is replaced in one step is never touched, so a reader who has it
// open goes on seeing all of the old content.
func writeIsAtomic(f *fixture) {
	reader, err := os.Open(f.save("file", "old content"))
	f.must(err)
	defer reader.Close()
	call[api.WriteResult](f, "write", api.WriteArgs{Path: f.path("file"), Content: "new"})
	seen := make([]byte, 64)
	n, _ := reader.Read(seen)
	f.equal("what the reader sees", string(seen[:n]), "old content")
	f.equal("folder", f.shell("ls -A; cat file").Stdout, "file\nnew")
}

func readOnlyShare(f *fixture) {
	dir := f.makeFolderIn(f.target.ReadOnlyDir)
	path := filepath.Join(dir, "kept")
	f.must(os.WriteFile(path, []byte("kept"), 0o666))
	f.must(os.Symlink(path, f.path("link")))
	for _, path := range []string{path, f.path("link"), filepath.Join(dir, "new/file")} {
		f.refuses("write", api.WriteArgs{Path: path, Content: "x"}, api.CodeForbidden, "read-only")
	}
	f.refuses("edit", api.EditArgs{Path: path, OldText: "kept", NewText: "x"}, api.CodeForbidden, "read-only")
	f.equal("read", call[api.ReadResult](f, "read", api.ReadArgs{Path: f.path("link")}).Content, "kept")
	f.equal("glob", call[api.GlobResult](f, "glob", api.GlobArgs{Pattern: "**", Cwd: dir}).Files, []string{"kept"})
}

func writeRefusals(f *fixture) {
	f.shell("mkfifo fifo")
	f.refuses("write", api.WriteArgs{Path: f.path("fifo")}, api.CodeInvalid, "pipe")
	f.refuses("write", api.WriteArgs{Path: f.dir}, api.CodeInvalid, "folder")
	f.refuses("write", api.WriteArgs{Path: f.save("file", "") + "/below"}, api.CodeInvalid, "folder")
	f.refuses("write", api.WriteArgs{Path: f.path("big"), Content: strings.Repeat("x", maxFileBytes+1)}, api.CodeTooLarge, "limit")
}

func editKeepsBytes(f *fixture) {
	for _, c := range []struct{ name, before, old, new, after string }{
		{"CRLF", "a\r\n\tb\r\nc", "a\n\tb", "a\n\tB", "a\r\n\tB\r\nc"},
		{"CRLF in the arguments", "a\nb\n", "a\r\nb", "A\r\nB", "A\nB\n"},
		{"mixed", "a\r\nb\nc\r\nd\n", "a\nb\nc", "A\nB\nC", "A\r\nB\nC\r\nd\n"},
		{"new line in a mixed file", "a\nb\r\nc\n", "b", "b\nb2", "a\nb\r\nb2\r\nc\n"},
		{"new last line", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"},
		{"lone CR", "a\rb\r", "a\nb", "a\nx\nb", "a\rx\rb\r"},
		{"removal", "a\r\nb\r\nc", "b\n", "", "a\r\nc"},
		{"BOM", bom + "a\n", "a", "é", bom + "é\n"},
		{"UTF-16LE", utf16LE(bom + "🐎a\r\nb"), "a\nb", "é\n🐎", utf16LE(bom + "🐎é\r\n🐎")},
		{"UTF-16BE", utf16BE(bom+"a\n") + "\xd8\x00", "a", "b", utf16BE(bom+"b\n") + "\xd8\x00"},
		{"Latin-1", "caf\xe9 \x81 na\xefve", "café", "thé à", "th\xe9 \xe0 \x81 na\xefve"},
		{"one stray byte", "é \xff é x", "x", "→", "é \xff é →"},
		{"no special characters", "a.b", ".", "$1&\\", "a$1&\\b"},
	} {
		path := f.save(c.name, c.before)
		call[api.WriteResult](f, "edit", api.EditArgs{Path: path, OldText: c.old, NewText: c.new})
		f.equal(c.name, f.stored(path), c.after)
	}
}

func editOccurrences(f *fixture) {
	const content = "x\r\ny\nx\naaa"
	path := f.save("file", content)
	f.refuses("edit", api.EditArgs{Path: path, OldText: "z", NewText: "w"}, api.CodeInvalid, "not found")
	f.refuses("edit", api.EditArgs{Path: path, OldText: "x", NewText: "w"}, api.CodeConflict, "2 times")
	f.refuses("edit", api.EditArgs{Path: path, OldText: "aa", NewText: "w"}, api.CodeConflict, "2 times")
	f.equal("after the refusals", f.stored(path), content)
	call[api.WriteResult](f, "edit", api.EditArgs{Path: path, OldText: "x", NewText: "x\nx", ReplaceAll: true})
	f.equal("replace_all", f.stored(path), "x\r\nx\r\ny\nx\nx\naaa")
}

func editsAtOnce(f *fixture) {
	const letters = "abcdefgh"
	path := f.save("file", letters)
	var edits sync.WaitGroup
	for letter := range strings.SplitSeq(letters, "") {
		edits.Go(func() {
			args := api.EditArgs{Path: path, OldText: letter, NewText: strings.ToUpper(letter)}
			if err := f.try("edit", args, new(api.WriteResult)); err != nil {
				f.Error(err)
			}
		})
	}
	edits.Wait()
	f.equal("content", f.stored(path), strings.ToUpper(letters))
}
