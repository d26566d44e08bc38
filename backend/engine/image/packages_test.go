package image

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	for _, c := range []struct{ image, computer, want string }{
		{"\n", "", "{[] []}"},
		{
			"https://npm.example/\nhttp://apt.example/a\nhttp://apt.example/b\nfile:/srv\n", "https://npm.example/",
			"{[apt.example:80 npm.example:443] []}",
		},
		{
			"https://npm.example/", "https://me:made-up@own.example:8443/npm",
			"{[npm.example:443 own.example:8443] [npm_config_registry=https://own.example:8443/npm]}",
		},
		{"http://localhost:1\nhttp://127.0.0.2:2\nhttp://0.0.0.0:3\nhttp://[::ffff:127.0.0.1]:4\nhttp://a.localhost:5", "undefined", "{[] []}"},
		{
			"http://localhost:4873/", "http://localhost:4873/",
			"{[host.paddock.internal:4873] [npm_config_registry=http://host.paddock.internal:4873/]}",
		},
	} {
		if got := fmt.Sprint(merge(strings.Split(c.image, "\n"), mirrors{npm: c.computer})); got != c.want {
			t.Errorf("%q and %q: got %s, want %s", c.image, c.computer, got, c.want)
		}
	}
}

func TestAnImageNamesNoRegistryThatLeadsInward(t *testing.T) {
	registries := []string{"", "http://169.254.0.1"}
	hosts, _ := os.ReadFile("/etc/hosts")
	for line := range strings.Lines(string(hosts)) {
		line, _, _ = strings.Cut(line, "#")
		if names := strings.Fields(line); len(names) > 1 && (strings.HasPrefix(names[0], "127.") || names[0] == "::1") {
			registries = append(registries, "http://"+names[len(names)-1]+":5432")
		}
	}
	if got := merge(registries, mirrors{}).Hosts; len(got) > 0 {
		t.Errorf("of %v, these are allowed: %v", registries, got)
	}
}

func TestAskImageFailsOnlyWhenNpmDoes(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	for npm, want := range map[string]string{
		"": "\n true", "echo https://npm.example/": "https://npm.example/\n true", "exit 137": "\n false",
	} {
		bin := t.TempDir()
		if npm != "" {
			if err := os.WriteFile(filepath.Join(bin, "npm"), []byte("#!/bin/sh\n"+npm), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.Command("sh", "-c", askImage)
		cmd.Env = []string{"PATH=" + bin}
		if output, err := cmd.Output(); fmt.Sprintf("%s %t", output, err == nil) != want {
			t.Errorf("%q: got %q, %v", npm, output, err)
		}
	}
}

func TestComputersMirrorsAreAllowedAndNamedInside(t *testing.T) {
	got := fmt.Sprint(merge([]string{""}, mirrors{
		pip: "http://localhost:3141/simple", pipExtra: []string{"https://me:made-up@wheels.example/x", "/srv/wheels"},
		goProxy: "https://go.example|direct",
	}))
	want := "{[go.example:443 host.paddock.internal:3141 wheels.example:443] [PIP_INDEX_URL=http://host.paddock.internal:3141/simple " +
		"PIP_EXTRA_INDEX_URL=https://wheels.example/x PIP_TRUSTED_HOST=host.paddock.internal:3141 GOPROXY=https://go.example,direct]}"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestSettingIsReadAsPeopleSaveIt(t *testing.T) {
	for content, want := range map[string]string{
		"[global]\nindex-url = https://a.example/simple\n":                                           "https://a.example/simple",
		"\ufeffindex_url: https://a.example\r\n; index-url = https://old.example\r\ntimeout=9":       "https://a.example",
		"index-url =\n    https://a.example\n\thttps://b.example\nfind-links =\n  https://c.example": "https://a.example https://b.example",
		"\xff\xfei\x00n\x00d\x00e\x00x\x00-\x00u\x00r\x00l\x00=\x00x\x00":                            "x",
		"extra-index-url = https://a.example":                                                        "",
	} {
		path := filepath.Join(t.TempDir(), "pip.conf")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := setting("index-url", path, "missing"); got != want {
			t.Errorf("%q: got %q", content, got)
		}
	}
}
