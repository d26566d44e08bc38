package sshconfig

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/home"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func TestTheIncludeGoesFirstOnceAndLosesNothing(t *testing.T) {
	files := Files{Home: home.At("/data")}
	line := files.Include()
	for before, want := range map[string]string{
		"":                       line + "\n",
		"Host a\n  User b":       line + "\nHost a\n  User b",
		"Host a\r\n  User b\r\n": line + "\r\nHost a\r\n  User b\r\n",
		byteOrderMark + "Host a": byteOrderMark + line + "\nHost a",
		"# caf\xe9\n":            line + "\n# caf\xe9\n",
		"Host=a\n" + line:        line + "\nHost=a\n" + line,
		"# " + line:              line + "\n# " + line,
		"# mine\n  Include /data/config/ssh/config\n": "# mine\n  Include /data/config/ssh/config\n",
	} {
		path := filepath.Join(t.TempDir(), "config")
		check(t, os.WriteFile(path, []byte(before), 0o600), os.Chmod(path, 0o640))
		given, err := os.Stat(path)
		check(t, err, files.AddTo(path), files.AddTo(path))
		if info, _ := os.Stat(path); read(t, path) != want || info.Mode() != given.Mode() {
			t.Errorf("%q became %q, with mode %v", before, read(t, path), info.Mode())
		}
	}
}

func TestAHostNamesOneSandbox(t *testing.T) {
	state := api.State{
		Remotes: []api.Remote{{Name: "Tower"}, {Name: "lab"}},
		Sandboxes: []api.Sandbox{
			{Name: "shop", Location: "Tower"}, {Name: "Shop", Location: api.Local}, {Name: "v1.2", Location: "lab"},
			{Name: "twin", Location: "lab"}, {Name: "twin", Location: "Tower"},
		},
	}
	for host, want := range map[string]string{
		"shop.paddock": "Shop local", "SHOP.tower.paddock": "shop Tower", "v1.2.paddock": "v1.2 lab", "v1.2.lab.paddock": "v1.2 lab",
		"twin.paddock": "twin.lab.paddock", "none.paddock": `no sandbox named "none"`,
	} {
		name, location, err := Resolve(host, state)
		if name+" "+location != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %s %s, %v", host, name, location, err)
		}
	}
}
