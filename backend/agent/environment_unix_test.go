//go:build unix

package agent

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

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
