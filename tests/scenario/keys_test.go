package scenario

import (
	"errors"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paddock/backend/network/secret"
	"paddock/tests/rig"
)

// storeKey runs `secret set`, and returns all that it says.
func (p person) storeKey(value string, args ...string) string {
	p.t.Helper()
	set := p.start(strings.NewReader(value+"\r\n"), "paddock", append([]string{"secret", "set"}, args...)...)
	if set.status() != 0 {
		p.t.Fatal(set.stderr.String())
	}
	return set.stdout.String() + set.stderr.String()
}

func (p person) saveEnvFile(content string) string {
	p.t.Helper()
	path := filepath.Join(p.folder("settings"), ".env")
	p.check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func TestKeysAreGrantedToRunningSandboxes(t *testing.T) {
	p := on(t, "rootless")
	shop := p.create()
	const show = `echo "[$GITHUB_TOKEN]"; echo url=https://github.com/me/shop.git | GIT_TERMINAL_PROMPT=0 git credential fill || true`
	contains(t, p.storeKey("ghp_made-up", "shop-git", "--preset", "github"), "no sandbox", "secret grant shop-git")
	t.Cleanup(func() { p.paddock("secret", "rm", "shop-git") })
	equal(t, "before the grant", p.sh(shop, show), "[]")

	p.paddock("secret", "grant", "shop-git", strings.ToUpper(shop))
	placeholder := secret.Placeholder("GITHUB_TOKEN")
	contains(t, p.sh(shop, show), "["+placeholder+"]", "password="+placeholder)
	contains(t, p.storeKey("ghp_made-up-anew", "shop-git"), "granted to "+shop)
	p.paddock("secret", "revoke", "shop-git", shop)
	equal(t, "once revoked", p.sh(shop, show), "[]")

	p.paddock("secret", "grant", "shop-git", shop)
	p.paddock("rm", shop)
	contains(t, strings.Join(strings.Fields(p.paddock("secret", "ls")), " "), "shop-git GITHUB_TOKEN no sandbox file")
	p.fails(1, []string{"secret", "grant", "shop-git", shop}, "no sandbox named")
	p.fails(2, []string{"secret", "set", "unheard-of"}, "--env and --host")
}

func TestGitPushesWithAKeyAndNoSetUp(t *testing.T) {
	const token = "ghp_made-up-push"
	git, err := exec.LookPath("git")
	p, root := on(t, "rootless"), t.TempDir()
	p.check(errors.Join(err, exec.Command(git, "init", "--bare", filepath.Join(root, "shop.git")).Run()))
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=me"},
	}
	forge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password == token {
			backend.ServeHTTP(w, request)
		} else {
			w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer forge.Close()
	host, name := strings.Replace(forge.URL, "http://127.0.0.1", "host.paddock.internal", 1), p.create()
	p.storeKey(token, "forge", "--preset", "github", "--host", host, "--sandbox", name)
	t.Cleanup(func() { p.paddock("secret", "rm", "forge") })
	p.sh(name, "git init /tmp/shop && cd /tmp/shop && git -c user.name=Me -c user.email=me@example.com commit --allow-empty -m Pushed && "+
		"git push http://"+host+"/shop.git HEAD:refs/heads/main")
	log, _ := exec.Command(git, "-C", filepath.Join(root, "shop.git"), "log", "main").CombinedOutput()
	contains(t, string(log), "Pushed")
}

func TestEnvFiles(t *testing.T) {
	p := on(t, "rootless")
	content, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"# shop\r\nexport GREETING = \"hello\r\nwörld\" # two lines\r\n\r\nMODE=file\r\nSHOP_TOKEN='made-up-$hop'\r\n")
	file := p.saveEnvFile(content)
	name := p.create("--env", "MODE=flag", "--env-file", file)
	equal(t, "variables", p.sh(name, `echo "$GREETING|$MODE|$SHOP_TOKEN"`), "hello\nwörld|flag|made-up-$hop")
	p.fails(0, []string{"set", name, "--env-file", file}, "enters the sandbox", ": SHOP_TOKEN.")
	equal(t, "after set", p.sh(name, "echo $MODE"), "file")
	p.fails(1, []string{"set", name, "--env-file", p.saveEnvFile("MODE=half\nmade-up")}, ".env: Line 2")
	p.fails(125, []string{"run", "shell", "--env-file", file + ".absent"}, "cannot be read")

	keys := p.saveEnvFile("\ufeffOPENAI_API_KEY=\"made-up-o\"\r\nSTRIPE_KEY = made-up-s\r\n")
	p.fails(0, []string{"secret", "import", keys, "--sandbox", name}, "--env VAR --host HOST")
	t.Cleanup(func() { p.paddock("secret", "rm", "openai") })
	equal(t, "imported", p.sh(name, "echo $OPENAI_API_KEY,$STRIPE_KEY"), secret.Placeholder("OPENAI_API_KEY")+",")
	contains(t, p.paddock("secret", "import", keys, "--sandbox", name, "--env", "STRIPE_KEY", "--host", "pay.example"), "Stored as stripe-key")
	p.paddock("secret", "rm", "stripe-key")
}

// The computer has an API key for every sandbox. This one's own token must be what Claude Code sends.
func TestClaudeCodeRunsOnASubscriptionToken(t *testing.T) {
	const token = "sk-ant-oat01-made-up"
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") == "Bearer "+token && request.Header.Get("X-Api-Key") == "" {
			request.Header.Set("X-Api-Key", rig.ModelKey)
			model.Config.Handler.ServeHTTP(w, request)
		} else {
			http.Error(w, "that is not the token", http.StatusBadRequest)
		}
	}))
	defer provider.Close()
	host := strings.Replace(provider.URL, "http://127.0.0.1", "host.paddock.internal", 1)
	p := on(t, "rootless")
	name := p.create("--env", "ANTHROPIC_BASE_URL=http://"+host)
	p.storeKey(token, "subscription", "--preset", "claude-subscription", "--host", host, "--sandbox", name)
	t.Cleanup(func() { p.paddock("secret", "rm", "subscription") })
	contains(t, p.sh(name, "claude -p hello"), "Nothing to do.")
}
