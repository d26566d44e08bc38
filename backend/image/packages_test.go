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
		{"https://npm.example/\nhttp://apt.example/a\nhttp://apt.example/b\nfile:/srv\n", "https://npm.example/", "{[apt.example:80 npm.example:443] []}"},
		{"https://npm.example/", "https://me:made-up@own.example:8443/npm", "{[npm.example:443 own.example:8443] [npm_config_registry=https://own.example:8443/npm]}"},
		{"http://localhost:1\nhttp://127.0.0.2:2\nhttp://0.0.0.0:3\nhttp://[::ffff:127.0.0.1]:4\nhttp://a.localhost:5", "undefined", "{[] []}"},
		{"http://localhost:4873/", "http://localhost:4873/", "{[host.paddock.internal:4873] [npm_config_registry=http://host.paddock.internal:4873/]}"},
	} {
		if got := fmt.Sprint(merge(strings.Split(c.image, "\n"), c.computer)); got != c.want {
			t.Errorf("%q and %q: got %s, want %s", c.image, c.computer, got, c.want)
		}
	}
}

func TestAskImageFailsOnlyWhenNpmDoes(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	for npm, want := range map[string]string{"": "\n true", "echo https://npm.example/": "https://npm.example/\n true", "exit 137": "\n false"} {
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
