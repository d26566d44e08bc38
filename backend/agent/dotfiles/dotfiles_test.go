//go:build unix

package dotfiles

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paddock/backend/api"
)

var sources = Sources{
	Instructions: []string{".a/NOTES.md", ".a/rules"},
	Skills:       []string{".a/skills"},
	Settings:     map[string][]string{".a/settings.json": {"model", "ui.theme"}, ".a/config.toml": {"model", "tui"}},
	MovedBy:      map[string]string{".a": "A_HOME"},
}

// madeUpKey is put together here, so that no scanner takes this file for a leak.
var madeUpKey = "ghp_" + strings.Repeat("a1B2", 9)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// computerWith makes a home. A text that begins with "-> " is a symlink to a path in it.
func computerWith(t *testing.T, files map[string]string) Computer {
	home := must(filepath.EvalSymlinks(t.TempDir()))
	for name, text := range files {
		file := filepath.Join(home, name)
		must(0, os.MkdirAll(filepath.Dir(file), 0o700))
		if target, link := strings.CutPrefix(text, "-> "); link {
			must(0, os.Symlink(must(filepath.Rel(filepath.Dir(file), filepath.Join(home, target))), file))
		} else {
			must(0, os.WriteFile(file, []byte(text), 0o600))
		}
	}
	return Computer{Home: home, Getenv: func(string) string { return "" }, Keys: []string{"stored-in-paddock"}}
}

func expect(t *testing.T, set api.Dotfiles, files, omitted map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, file := range set.Files {
		got[file.Path] = string(file.Content)
	}
	if !maps.Equal(got, files) {
		t.Errorf("the files are %.200q, not %.200q", got, files)
	}
	for _, left := range set.Omitted {
		if reason, wanted := omitted[left.Path]; !wanted || !strings.Contains(left.Reason, reason) {
			t.Errorf("%s: %s", left.Path, left.Reason)
		}
	}
	if len(set.Omitted) != len(omitted) {
		t.Errorf("left out: %v, not %v", set.Omitted, omitted)
	}
}

func TestOnlyTheNamedSettingsAreTaken(t *testing.T) {
	c := computerWith(t, map[string]string{
		".a/settings.json": "\ufeff{\"model\": \"large\", /* mine */ \"env\": {\"A\": \"b\"}, \"ui\": " +
			"{\"theme\": 12345678901234567890, \"token\": 1},\r\n} // end",
		".a/config.toml": "model = 'small'\n[mcp_servers.a.env]\nTOKEN = '" + madeUpKey + "'\n",
		".a/NOTES.md":    "of another kind",
	})
	expect(t, c.Gather(sources, []api.DotfileKind{api.AgentSettings}), map[string]string{
		".a/settings.json": "{\n  \"model\": \"large\",\n  \"ui\": {\n    \"theme\": 12345678901234567890\n  }\n}\n",
		".a/config.toml":   "model = \"small\"\n",
	}, map[string]string{".a/settings.json": ": env, ui.token.", ".a/config.toml": ": mcp_servers."})

	c = computerWith(t, map[string]string{".a/settings.json": `{"model": `, ".a/config.toml": "model = '" + madeUpKey + "'"})
	expect(t, c.Gather(sources, nil), nil, map[string]string{".a/settings.json": "not valid JSON", ".a/config.toml": "hold a key"})
}

func TestCredentialsStay(t *testing.T) {
	const harmless = "Set API_KEY=your-api-key-goes-here or sk-ant-api03-xxxxxxxxxxxxxxxxxxxx. " +
		"A file begins with -----BEGIN PRIVATE KEY----- and so on."
	wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Use " + madeUpKey))
	c := computerWith(t, map[string]string{
		".a/.credentials.json": "{}", ".a/NOTES.md": harmless, ".a/rules/wide.md": wide,
		".a/rules/stored.md": "Use stored-in-paddock.", ".a/rules/auth.md": "rule",
		".a/skills/s/.env": "A=b", ".a/skills/s/.aws/config": "", ".a/skills/s/pem.txt": "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADAN",
		".a/skills/s/auth/a.md": "page",
		".a/skills/s/run.py":    `password = "9f8e7d6c5b4a39281706"`, ".a/skills/s/.git/config": "",
		".a/skills/s/alias.md": "-> .a/skills/s/.env",
	})
	expect(t, c.Gather(sources, nil), map[string]string{".a/NOTES.md": harmless, ".a/rules/auth.md": "rule", ".a/skills/s/auth/a.md": "page"},
		map[string]string{
			".a/rules/wide.md": "a key", ".a/rules/stored.md": "a key", ".a/skills/s/pem.txt": "a key", ".a/skills/s/run.py": "a key",
			".a/skills/s/.env": "Credentials", ".a/skills/s/.aws": "Credentials", ".a/skills/s/alias.md": "Credentials",
		})
}

func TestLinksAreFollowedOnlyAsDotfilesUseThem(t *testing.T) {
	c := computerWith(t, map[string]string{
		"kept/NOTES.md": "notes", "kept/s/SKILL.md": "skill", "diary.txt": "private", "photos/a.jpg": "", ".ssh/a.md": "",
		".a/NOTES.md": "-> kept/NOTES.md", ".a/skills/s": "-> kept/s", "kept/s/same.md": "-> kept/s/SKILL.md",
		"kept/s/out.txt": "-> diary.txt", "kept/s/loop": "-> kept/s", ".a/rules/a.md": "-> diary.txt", ".a/rules/gone.md": "-> nothing",
		".a/skills/ssh": "-> .ssh", ".a/skills/photos": "-> photos",
	})
	must(0, syscall.Mkfifo(filepath.Join(c.Home, "kept/s/pipe"), 0o600))
	expect(t, c.Gather(sources, nil),
		map[string]string{".a/NOTES.md": "notes", ".a/skills/s/SKILL.md": "skill", ".a/skills/s/same.md": "skill"}, map[string]string{
			".a/skills/s/out.txt": "out of its folder", ".a/skills/s/loop": "not a plain file", ".a/skills/s/pipe": "not a plain file",
			".a/rules/a.md": "another type", ".a/rules/gone.md": "no such file", ".a/skills/ssh": "Credentials", ".a/skills/photos": "no skill",
		})
}

func TestASkillThatDoesNotFitIsLeftOutWhole(t *testing.T) {
	files := map[string]string{".a/skills/small/SKILL.md": "fits", ".a/skills/small/video": strings.Repeat("\x00", api.MaxDotfile+1)}
	for i := range api.MaxDotfiles + 1 {
		files[fmt.Sprint(".a/skills/many/", i)] = ""
	}
	for i := range api.MaxDotfileBytes/api.MaxDotfile + 1 {
		files[fmt.Sprint(".a/skills/large/", i)] = strings.Repeat("\x00", api.MaxDotfile)
	}
	expect(t, computerWith(t, files).Gather(sources, nil), map[string]string{".a/skills/small/SKILL.md": "fits"},
		map[string]string{".a/skills/small/video": "over 4 MB", ".a/skills/many": "2000 files", ".a/skills/large": "16 MB"})
}

func TestAMovedFolderAndAScriptFromWindows(t *testing.T) {
	c := computerWith(t, map[string]string{".a/NOTES.md": "unused", "moved/skills/s/run": "\ufeff#!/bin/sh\r\necho\r\n"})
	c.Getenv = func(name string) string { return map[string]string{"A_HOME": filepath.Join(c.Home, "moved")}[name] }
	set := c.Gather(sources, nil)
	if expect(t, set, map[string]string{".a/skills/s/run": "#!/bin/sh\necho\n"}, nil); !set.Files[0].Executable {
		t.Error("the script cannot be run")
	}
}

type memoryDisk map[string]string

func (d memoryDisk) Read(_ context.Context, path string, _ int64) (io.ReadCloser, int64, error) {
	text, found := d[path]
	if !found {
		return nil, 0, api.Errorf(api.CodeNotFound, "none")
	}
	return io.NopCloser(strings.NewReader(text)), int64(len(text)), nil
}

func (d memoryDisk) Write(_ context.Context, upload api.FileUpload, content io.Reader) error {
	d[upload.Path] = string(must(io.ReadAll(content)))
	return nil
}

func (memoryDisk) MakeFolder(context.Context, string) error { return nil }

func TestPlacingLosesNothing(t *testing.T) {
	const login = "// mine\n{\"ui\": {\"theme\": \"dark\", \"size\": 1}, \"login\": true}"
	disk := memoryDisk{"/h/NOTES.md": "edited inside", "/h/a.json": login, "/h/broken.toml": "["}
	set := api.Dotfiles{Files: []api.Dotfile{
		{Kind: api.Instructions, Path: "NOTES.md", Content: []byte("new")},
		{Kind: api.AgentSettings, Path: "a.json", Content: []byte(`{"ui": {"theme": "light"}}`)},
		{Kind: api.AgentSettings, Path: "broken.toml", Content: []byte("a = 1")},
	}}
	placed := must(Place(t.Context(), disk, "/h", set))
	expect(t, placed, map[string]string{"NOTES.md": "", "a.json": ""}, map[string]string{"broken.toml": "not valid"})
	want := memoryDisk{
		"/h/NOTES.md": "new", "/h/broken.toml": "[", placed.Backup + "/NOTES.md": "edited inside", placed.Backup + "/a.json": login,
		"/h/a.json": "{\n  \"login\": true,\n  \"ui\": {\n    \"size\": 1,\n    \"theme\": \"light\"\n  }\n}\n",
	}
	if again := must(Place(t.Context(), disk, "/h", set)); again.Backup != "" || !maps.Equal(disk, want) {
		t.Errorf("%q", disk)
	}

	for _, bad := range []api.Dotfile{{Path: "../a"}, {Path: "/etc/a"}, {Path: "a", Content: bytes.Repeat([]byte{0}, api.MaxDotfileBytes)}} {
		empty := memoryDisk{}
		if _, err := Place(t.Context(), empty, "/h", api.Dotfiles{Files: append(slices.Clone(set.Files), bad)}); err == nil || len(empty) > 0 {
			t.Errorf("%s: %v, with %d written", bad.Path, err, len(empty))
		}
	}
}
