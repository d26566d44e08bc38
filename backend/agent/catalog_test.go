package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paddock/backend/api"
)

func define(t *testing.T, files map[string]string) {
	folder := t.TempDir()
	for name, text := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	UseFolder(folder)
	t.Cleanup(func() { UseFolder("") })
}

const least = `{"command": ["mine"]}`

func TestADefinitionIsReadAsEditorsSaveIt(t *testing.T) {
	const text = "{\r\n\"title\": \"Café\",\r\n\"command\": [\"mine\"], \"notes\": \"mine/deep/NOTES.md\"\r\n}\r\n"
	define(t, map[string]string{
		"bom/agent.json": "\ufeff" + text, "bom/etc/mine/hook.sh": "\ufeff{{guest}} hook\r\n",
		"bom/home/.config/mine/rc": "{{workdir}}", "bom/etc/.DS_Store": "\x00",
		"wide/agent.json": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"README.md":       "not an agent", ".git/HEAD": "",
	})
	if len(Broken()) > 0 || must(Find("bom")).Title != "Café" || must(Find("wide")).Gate != api.GateNone {
		t.Fatal(Broken(), All())
	}
	mine, place := must(Find("bom")), Place{Workdir: "/shop", Notes: "notes"}
	if got := mine.Settings(place)["mine"]; got["hook.sh"] != "/.paddock/guest hook\n" ||
		got["deep/NOTES.md"] != "notes" || mine.Home(place)[".config/mine/rc"] != "/shop" {
		t.Error(got, mine.Home(place))
	}
	if slices.ContainsFunc(Around("wide"), func(d Definition) bool { return d.ID == "bom" }) {
		t.Error("another agent's sandbox gets its files")
	}
}

func TestABrokenDefinitionIsNamedAndPassedOver(t *testing.T) {
	files, want := map[string]string{"good/agent.json": least}, map[string]string{}
	for _, c := range []struct{ id, manifest, file, text, problem string }{
		{id: "empty", problem: "ends too early"},
		{id: "comma", manifest: "{\n\"command\": [\"a\"],\n}", problem: "Line 3"},
		{id: "twice", manifest: least + least, problem: "after its closing brace"},
		{id: "typo", manifest: `{"comand": ["a"]}`, problem: `unknown field "comand"`},
		{id: "text", manifest: `{"command": "a"}`, problem: "command cannot be"},
		{id: "none", manifest: `{}`, problem: "needs a command"},
		{id: "host", manifest: `{"command": ["a"], "hosts": ["https://a.example/v1"]}`, problem: "is not a host"},
		{id: "npm", manifest: `{"command": ["a"], "npm": "a; b"}`, problem: "package's name"},
		{id: "notes", manifest: `{"command": ["a"], "notes": "../../a"}`, problem: "under /etc"},
		{id: "keys", manifest: `{"command": ["a"], "keysOf": ["shell"]}`, problem: "keysOf"},
		{id: "bring", manifest: `{"command": ["a"], "bring": {"skills": ["../a"]}}`, problem: "paths in the home"},
		{id: "claude", manifest: least, problem: "has that name"},
		{id: "My Agent", manifest: least, problem: "small letters"},
		{id: "loose", manifest: least, file: "etc/passwd", problem: "folder of its own"},
		{id: "braces", manifest: least, file: "etc/a/b", text: "\n{{unknown}}", problem: "etc/a/b:2"},
		{id: "latin", manifest: least, file: "home/a", text: "caf\xe9", problem: "UTF-8"},
		{id: "large", manifest: least, file: "home/a", text: strings.Repeat("x", maxBytes), problem: "128 KB"},
	} {
		if files[c.id+"/agent.json"], want[c.id] = c.manifest, c.problem; c.file != "" {
			files[c.id+"/"+c.file] = c.text
		}
	}
	define(t, files)
	for _, broken := range Broken() {
		if !strings.Contains(broken.Problem, want[broken.ID]) {
			t.Errorf("%s: %s", broken.ID, broken.Problem)
		}
	}
	if len(Broken()) != len(want) || len(All()) != len(builtIn())+1 || must(Find(Default)).Folder != "" {
		t.Errorf("%d broken, %d usable", len(Broken()), len(All()))
	}
	if _, err := Find("comma"); err == nil || !strings.Contains(err.Error(), filepath.Join(Folder(), "comma")) {
		t.Error(err)
	}
	must(0, os.WriteFile(filepath.Join(Folder(), "comma", manifest), []byte(least), 0o600))
	must(Find("comma"))
}

// Some agents drop their hooks without a word when their settings do not parse.
func TestEveryAgentsJSONHoldsWithAnyKeys(t *testing.T) {
	variables := []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"}
	const odd = "/a \"b\" \\c\n{{guest}}"
	for set := range 1 << len(variables) {
		place := Place{Workdir: odd, Folders: []api.Folder{{Path: odd}, {Path: "/b"}}, Notes: odd}
		for i, variable := range variables {
			if set&(1<<i) != 0 {
				place.Env = append(place.Env, variable+"="+odd)
			}
		}
		for _, definition := range All() {
			for _, files := range definition.Settings(place) {
				for name, text := range files {
					if strings.HasSuffix(name, ".json") && !json.Valid([]byte(text)) {
						t.Errorf("%s of %s with %q:\n%s", name, definition.ID, place.Env, text)
					}
				}
			}
		}
	}
}
