package secret

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"paddock/backend/api"
)

func key(id, env, sandbox, value string) Secret {
	return Secret{api.Secret{ID: id, Env: env, Hosts: []string{"api.example.com"}, Sandbox: sandbox}, value}
}

func open(t *testing.T, folder string, keys ...Secret) *Vault {
	t.Helper()
	vault, err := Open(folder)
	for i := 0; err == nil && i < len(keys); i++ {
		err = vault.Set(keys[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	return vault
}

func TestPastedKeyIsKeptPrivately(t *testing.T) {
	folder := t.TempDir()
	open(t, folder, key("a", "A", "", "made-up-old"), key("a", "A", "", "\ufeff made-up-new\r\n"))
	vault := open(t, folder)
	if got := vault.For("any"); len(got) != 1 || got[0].Value != "made-up-new" {
		t.Errorf("got %+v", got)
	}
	if listed := fmt.Sprint(vault.List()); strings.Contains(listed, "made-up") {
		t.Errorf("the list holds the value: %s", listed)
	}
	entries, _ := os.ReadDir(folder)
	if info, _ := entries[0].Info(); len(entries) != 1 || info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("%v, with mode %v", entries, info.Mode())
	}
}

func TestBadKeysAreRefusedUnquoted(t *testing.T) {
	vault := open(t, t.TempDir(), key("taken", "TAKEN", "", "made-up-key"))
	for name, bad := range map[string]Secret{
		"short": key("a", "A", "", "made-up"), "long": key("a", "A", "", "made-up"+strings.Repeat("x", MaxValue)),
		"two lines": key("a", "A", "", "made-up\r\nkey"), "not ASCII": key("a", "A", "", "made-up…"),
		"id": key("../a", "A", "", "made-up-key"), "variable": key("a", "A=B", "", "made-up-key"),
		"variable in use": key("a", "TAKEN", "", "made-up-key"), "no host": {api.Secret{ID: "a", Env: "A"}, "made-up-key"},
	} {
		if err := vault.Set(bad); err == nil || strings.Contains(err.Error(), "made-up") || len(vault.List()) != 1 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSandboxGetsItsOwnKeysAndTheGlobalOnes(t *testing.T) {
	vault := open(t, t.TempDir(), key("a", "A", "", "made-up-key"), key("b", "B", "", "made-up-key"), key("own", "A", "shop", "made-up-key"))
	expect := func(sandbox, want string) {
		t.Helper()
		var ids []string
		for _, key := range vault.For(sandbox) {
			ids = append(ids, key.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%q: got %s, want %s", sandbox, got, want)
		}
	}
	expect("", "a b")
	expect("blog", "a b")
	expect("shop", "b own")
	for _, want := range []bool{true, false} {
		if found, err := vault.Delete(func(s Secret) bool { return s.Sandbox == "shop" }); found != want || err != nil {
			t.Errorf("got %t, %v", found, err)
		}
	}
	expect("shop", "a b")
}

func TestDamagedFileIsNamedAndLeftAlone(t *testing.T) {
	for _, content := range []string{"", `[{"value": made-up-key`, `[{"id": "a", "env": "A"}]`} {
		path := filepath.Join(t.TempDir(), "keys.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Open(filepath.Dir(path))
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) ||
			strings.Contains(err.Error(), "made-up") || string(after) != content {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestFailedSaveChangesNothing(t *testing.T) {
	vault := open(t, filepath.Join(t.TempDir(), "missing"))
	if err := vault.Set(key("a", "A", "", "made-up-key")); err == nil || len(vault.List()) != 0 {
		t.Errorf("got %v, %v", err, vault.List())
	}
}
