package agent

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/backend/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newAccess(t *testing.T) Access {
	folder := t.TempDir()
	db := must(store.Open(filepath.Join(folder, "paddock.db")))
	t.Cleanup(func() { db.Close() })
	return Access{db, must(secret.Open(folder))}
}

func TestKeyIsBoundToItsBaseURL(t *testing.T) {
	a := newAccess(t)
	for _, c := range []struct{ given, host, inside string }{
		{" https://Gateway.example/v1/ ", "gateway.example:443", " ANTHROPIC_BASE_URL=https://Gateway.example/v1"},
		{"http://127.0.0.1:4000", "host.paddock.internal:4000", " ANTHROPIC_BASE_URL=http://host.paddock.internal:4000"},
		{"", "api.anthropic.com:443", ""},
	} {
		must(0, a.Set(Default, api.AgentKey{Key: "made-up-key", BaseURL: c.given}))
		want := "[" + c.host + "] [ANTHROPIC_API_KEY=" + secret.Placeholder("ANTHROPIC_API_KEY") + c.inside + "]"
		if got := fmt.Sprint(a.Vault.List()[0].Hosts, a.Environment("shop")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	must(0, a.Clear(Default))
	if env := a.Environment("shop"); len(env) != 0 || a.List()[0].HasKey {
		t.Errorf("after Clear: %v", env)
	}
}

func TestStoredKeyNeverFollowsANewHost(t *testing.T) {
	a := newAccess(t)
	must(0, a.Set(Default, api.AgentKey{Key: "made-up-key", BaseURL: "https://gateway.example"}))
	before := fmt.Sprint(a.Vault.For(""), a.List())
	for _, given := range []api.AgentKey{
		{}, {BaseURL: "https://other.example"}, {BaseURL: "https://gateway.example:8443"}, {Key: "short"},
		{Key: "made-up-two", BaseURL: "http://gateway.example"}, {Key: "made-up-two", BaseURL: "gateway.example"},
		{Key: "made-up-two", BaseURL: "https://me:pw@gateway.example"}, {Key: "made-up-two", BaseURL: "https://gateway.example?key=x"},
	} {
		if err := a.Set(Default, given); !api.HasCode(err, api.CodeInvalid) || fmt.Sprint(a.Vault.For(""), a.List()) != before {
			t.Errorf("%+v: %v", given, err)
		}
	}
	must(0, a.Set(Default, api.AgentKey{BaseURL: "https://gateway.example/v2"}))
}

func TestKeysStoredAsSecrets(t *testing.T) {
	a := newAccess(t)
	key := secret.Secret{
		Secret: api.Secret{ID: "anthropic", Env: "ANTHROPIC_API_KEY", Hosts: []string{"api.anthropic.com"}}, Value: "made-up-own",
	}
	must(0, a.Vault.Set(key))
	must(0, a.Set(Default, api.AgentKey{}))

	key.Sandbox = "shop"
	must(0, a.Vault.Set(key))
	must(0, a.Set(Default, api.AgentKey{Key: "made-up-global"}))
	if own, global := a.Vault.For("shop")[0].Value, a.Vault.For("blog")[0].Value; own != "made-up-own" || global != "made-up-global" {
		t.Errorf("own %s, global %s", own, global)
	}
}

func TestTemplatesStayJSONInAnyFolder(t *testing.T) {
	claude := must(Find(Default))
	for _, workdir := range []string{"/a", `/a "b" \c`, "/line\nbreak\t<é>", "/{{guest}}"} {
		var seed struct{ Projects map[string]any }
		if err := json.Unmarshal([]byte(claude.Seeds(workdir)[".claude.json"]), &seed); err != nil || seed.Projects[workdir] == nil {
			t.Errorf("%q: %v, %v", workdir, seed, err)
		}
		if settings := claude.SystemFiles(workdir)["claude-code"]["managed-settings.json"]; !json.Valid([]byte(settings)) ||
			strings.Contains(settings, "{{") {
			t.Errorf("%q: %s", workdir, settings)
		}
	}
}
