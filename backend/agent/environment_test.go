package agent

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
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

func TestGitAnswersAKeysHostsWithItsPlaceholder(t *testing.T) {
	a, shop := newAccess(t), []string{"shop"}
	a.store("openai", api.SetSecret{})
	a.store("for-all", api.SetSecret{Env: "FOR_ALL", Hosts: []string{"github.com", "git.example:8443", "2001:db8::1"}})
	a.store("github", api.SetSecret{Sandboxes: shop})
	a.store("local", api.SetSecret{Env: "LOCAL", Hosts: []string{"host.paddock.internal:3000"}, Sandboxes: shop})
	for address, env := range map[string]string{
		"https://github.com/me/shop.git": "GITHUB_TOKEN", "https://me@github.com:443/a": "GITHUB_TOKEN", "https://git.example:8443/a": "FOR_ALL",
		"https://[2001:db8::1]/a": "FOR_ALL", "http://host.paddock.internal:3000/a": "LOCAL",
		"http://github.com/a": "", "https://git.example/a": "", "https://github.com.example/a": "", "https://api.openai.com": "",
	} {
		git := exec.Command("git", "-c", "user.name=Me", "credential", "fill")
		git.Dir, git.Stdin = t.TempDir(), strings.NewReader("url="+address+"\n")
		git.Env = append(a.Environment("shop"), "PATH="+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0")
		want := "password=" + secret.Placeholder(env) + "\n"
		if env == "" {
			want = "terminal prompts disabled"
		}
		if output, _ := git.CombinedOutput(); !strings.Contains(string(output), want) {
			t.Errorf("%s: %s", address, output)
		}
	}
}

func TestManyHostsStillLetCommandsStart(t *testing.T) {
	a := newAccess(t)
	var hosts []string
	for n := range 100 {
		hosts = append(hosts, fmt.Sprintf("git-%d.example", n))
	}
	for n := range 15 {
		a.store(fmt.Sprint("key", n), api.SetSecret{Env: fmt.Sprint("KEY", n), Hosts: hosts})
	}
	git := exec.Command("git", "config", "--list")
	git.Env = a.Environment("shop")
	if err := git.Run(); err != nil {
		t.Error(err)
	}
}
