package agent

import (
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

func (a Access) store(id string, request api.SetSecret) {
	request.Value = "made-up-" + id
	must(0, a.Vault.Set(must(a.Vault.Plan(id, request))))
}

func expectVariables(t *testing.T, a Access, sandbox, want string) {
	t.Helper()
	var names []string
	for _, entry := range a.Environment(sandbox) {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, name)
	}
	slices.Sort(names)
	if got := strings.Join(names, " "); got != want {
		t.Errorf("%s gets %q, want %q", sandbox, got, want)
	}
}

func TestNothingForcesKeyMode(t *testing.T) {
	a := newAccess(t)
	expectVariables(t, a, "shop", "")

	must(0, a.Set(Default, api.AgentKey{Key: "made-up-key", BaseURL: "https://gateway.example"}))
	a.store("claude-subscription", api.SetSecret{Sandboxes: []string{"blog"}})
	expectVariables(t, a, "shop", "ANTHROPIC_API_KEY ANTHROPIC_BASE_URL")
	expectVariables(t, a, "blog", "CLAUDE_CODE_OAUTH_TOKEN")

	// The gateway goes with its key, however that is taken away.
	must(0, a.Vault.Grant("anthropic", api.GrantSecret{All: new(bool)}))
	expectVariables(t, a, "shop", "")
}

func TestPastedTokenServesEverySandbox(t *testing.T) {
	a := newAccess(t)
	must(0, a.Set(Default, api.AgentKey{Key: "sk-ant-api03-made-up"}))
	must(0, a.Set(Default, api.AgentKey{Key: " sk-ant-oat01-made-up\n"}))
	expectVariables(t, a, "shop", "CLAUDE_CODE_OAUTH_TOKEN")
	if !a.List()[0].HasKey {
		t.Error("a token does not count as a key")
	}
	must(0, a.Clear(Default))
	expectVariables(t, a, "shop", "")
}
