package setup

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paddock/backend/api"
	"paddock/backend/link"
)

const mainFile = ".devcontainer/devcontainer.json"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	return folder
}

func suggested(t *testing.T, folder string) api.SetupSuggestions {
	t.Helper()
	found, err := Suggest(folder)
	check(t, err)
	return found
}

func TestADevcontainerIsReadAsEditorsSaveIt(t *testing.T) {
	const text = "// Für alle\n{\n\t/* the \"image\": \"no\" */\n\t\"name\": \"a // b\",\n" +
		"\t\"image\": \"node:22\", // pinned\n\t\"forwardPorts\": [3000,],\n} // the end"
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		check(t, err)
		return encoded
	}
	for name, content := range map[string]string{
		"plain": text, "BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"),
		"Windows-1252": strings.Replace(text, "ü", "\xfc", 1),
		"UTF-16LE":     utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		found := suggested(t, folderOf(t, map[string]string{mainFile: content}))
		want := []api.SuggestedImage{{File: mainFile, Image: "docker.io/library/node:22"}}
		if !reflect.DeepEqual(found.Images, want) || len(found.PassedOver) > 0 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestADevcontainerThatCannotBeUsedIsNamedAndPassedOver(t *testing.T) {
	for content, reason := range map[string]string{
		"":                                     "cannot be read",
		"{\n\"image\": \"node\"\n\"a\": 1}":    "line 3",
		`["node"]`:                             "not a JSON object",
		strings.Repeat("[", maxDevcontainer):   "cannot be read",
		strings.Repeat(" ", maxDevcontainer+1): "larger than 128 KB",
		`{"image": 7}`:                         "not the name of an image",
		`{"image": "${localEnv:IMAGE}"}`:       "not the name of an image",
		`{"image": "dir:/etc"}`:                "not the name of an image",
		`{"image": "a\u001b[2J"}`:              `a\x1b[2J`,
		`{"build": {"dockerfile": "D"}}`:       "Dockerfile",
		`{"postCreateCommand": "a\u202eb"}`:    "cannot be seen",
		`{"postCreateCommand": ["a", 1]}`:      "not plain text",
	} {
		files := map[string]string{mainFile: content, ".devcontainer/db/devcontainer.json": `{"image": "localhost/db"}`, "go.mod": ""}
		found := suggested(t, folderOf(t, files))
		if len(found.PassedOver) != 1 || found.PassedOver[0].File != mainFile || !strings.Contains(found.PassedOver[0].Reason, reason) {
			t.Errorf("%.40q: %+v lacks %q", content, found.PassedOver, reason)
		}
		if len(found.Commands) != 1 || len(found.Images) != 1 || found.Images[0].Image != "localhost/db" {
			t.Errorf("%.40q: the other files give %+v", content, found)
		}
	}
}

func frame(start int64, text string) []byte {
	return (&link.Tail{Start: start, Bytes: []byte(text)}).Frame()
}

func TestTheLogShowsEachLineOnceAcrossARestart(t *testing.T) {
	folder, setup := t.TempDir(), api.ProjectSetup{Run: "one", State: api.SetupRunning}
	const early, late = "\x1b[32mok\x1b[0m\r\n10%\r20%", "\r100%\nlast \xff"
	log := OpenLog(folder)
	log.Begin("one")
	log.Add("one", frame(0, early))
	first := log.Read(setup, 0)
	if first.Log != "ok\n" || first.Partial != "20%" || first.Cut {
		t.Errorf("at first: %+v", first)
	}
	log.Flush()

	log = OpenLog(folder)
	log.Begin("one")
	log.Add("one", frame(0, early+late)) // a guest replays all that it has
	log.Add("another", frame(int64(len(early+late)), "stray"))
	setup.State = api.SetupDone
	if rest := log.Read(setup, first.Next); rest.Log != "100%\nlast \uFFFD" || rest.Partial != "" {
		t.Errorf("then: %+v", rest)
	}
	if next := log.Read(api.ProjectSetup{Run: "two"}, 0); next.Log != "" {
		t.Errorf("the next run starts with %q", next.Log)
	}
	log.Discard()
	if gone := OpenLog(folder).Read(setup, 0); gone.Log != "" {
		t.Errorf("a discarded log holds %q", gone.Log)
	}
}

func TestTheLogKeepsTheEndOfAFlood(t *testing.T) {
	log, setup := OpenLog(t.TempDir()), api.ProjectSetup{Run: "one", State: api.SetupFailed}
	defer log.Discard()
	log.Begin("one")
	log.Add("one", []byte("short"))
	log.Add("one", bytes.Repeat([]byte{0xff}, 20))
	var size int64
	for range 100 {
		size = log.Add("one", frame(size, strings.Repeat("flood\n", 10_000)))
	}
	log.Add("one", frame(size, "the cause\n"))
	if got := log.Read(setup, 0); !got.Cut || len(got.Log) != link.MaxTail || !strings.HasSuffix(got.Log, "flood\nthe cause\n") ||
		len(log.kept.Bytes) > 2*link.MaxTail {
		t.Errorf("it shows %d bytes of %d, cut: %v", len(got.Log), len(log.kept.Bytes), got.Cut)
	}
	log.Add("one", frame(2*size, "after a gap\n"))
	if got := log.Read(setup, size); !got.Cut || got.Log != "after a gap\n" {
		t.Errorf("after a gap: %.100q, cut: %v", got.Log, got.Cut)
	}
}
