package scenario

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// twoTasks makes tasks of one project that may reach a provider, and returns its address inside.
func (p person) twoTasks(request api.CreateSandbox, provider *rig.Subscription) (names [2]string, address string) {
	at, _ := url.Parse(provider.URL)
	request.Task = &api.NewTask{}
	for i := range names {
		names[i] = fmt.Sprint("login", serial.Add(1))
		request.Name = names[i]
		_, err := p.client().Create(p.t.Context(), request)
		p.check(err)
		p.t.Cleanup(func() { p.paddock("rm", "--force", names[i]) })
		p.paddock("net", "allow", names[i], "host.paddock.internal:"+at.Port(), "--local")
	}
	return names, "http://localhost:" + at.Port()
}

func (p person) bothAnswer(names [2]string, script string) {
	p.t.Helper()
	var runs []*running
	for _, name := range names {
		runs = append(runs, p.start(nil, "paddock", "exec", name, "--", "sh", "-c", script))
	}
	for _, run := range runs {
		if run.status() != 0 {
			p.t.Errorf("the agent failed: %s%s", run.stdout.String(), run.stderr.String())
		}
	}
}

func TestClaudeCodeRefreshesOneLoginForAllTasks(t *testing.T) {
	t.Parallel()
	p, provider := on(t, "rootless"), rig.StartSubscription(model.URL)
	defer provider.Close()
	folder := string(p.project("shop"))
	names, address := p.twoTasks(api.CreateSandbox{Agent: "claude", Folders: []api.Folder{{Path: folder, Mode: api.Copy}}}, provider)
	p.sh(names[0], `echo '{"claudeAiOauth":{"accessToken":"old","refreshToken":"refresh-0","expiresAt":1,`+
		`"scopes":["user:inference","user:profile"],"subscriptionType":"pro"}}' > $CLAUDE_SECURESTORAGE_CONFIG_DIR/.credentials.json`)
	// Its lock keeps the second from asking, so the answer waits until both have started.
	provider.Hold = func(bool) {
		for _, name := range names {
			_, _ = p.Output("paddock", "exec", name, "--", "sh", "-c", "until [ -s ~/debug ]; do sleep 0.1; done")
		}
	}
	p.bothAnswer(names, "env -u ANTHROPIC_API_KEY -u https_proxy ANTHROPIC_BASE_URL="+address+" HTTPS_PROXY="+address+
		" NODE_TLS_REJECT_UNAUTHORIZED=0 claude --debug-file ~/debug -p hello")
	equal(t, "refreshes granted and refused", fmt.Sprint(provider.Refreshes()), "1 0")
	equal(t, "all that they share", p.sh(names[1], "cd /var/lib/paddock-login; grep -ro refresh-1 .; find . -type f | wc -l"),
		"./agent/.credentials.json:refresh-1\n1")

	equal(t, "the token in the data folder", p.hostShell(p.Home().Data, "grep -rls refresh-1 sandboxes paddock.db* ../config || true"), "")
}

func TestCodexRefreshesOneLoginForAllTasks(t *testing.T) {
	t.Parallel()
	p, provider := on(t, "rootless"), rig.StartSubscription(model.URL)
	defer provider.Close()
	installed, err := p.InstalledAgent("codex")
	p.check(err)
	names, address := p.twoTasks(api.CreateSandbox{
		Agent: "codex", ShareDeps: true, Env: map[string]string{"PATH": installed + "/bin:/usr/local/bin:/usr/bin:/bin"},
		Image:   strings.Fields(p.podman("images", "--filter", "reference=*/claude", "--format", "{{.Repository}}"))[0],
		Folders: []api.Folder{{Path: string(p.project("shop")), Mode: api.Copy}, {Path: installed, Mode: api.ReadOnly}},
	}, provider)
	status := func(name, want string) {
		eventually(t, "the status "+want, func() bool { return p.sh(name, "codex login status >/dev/null 2>&1; echo $?") == want })
	}
	// A login that puts a file in the symlink's place.
	p.sh(names[0], fmt.Sprintf(`cd ~/.codex; echo '{"auth_mode":"chatgpt","last_refresh":"2020-01-01T00:00:00Z","tokens":{"id_token":"%s",`+
		`"access_token":"%[1]s","refresh_token":"refresh-0","account_id":"made-up"}}' > new; mv new auth.json`, rig.Token(time.Unix(1, 0))))
	status(names[1], "0")
	// Codex locks only while it saves, so both ask with one token. The one that is refused has to find the other's new one.
	second := make(chan struct{})
	arrive := sync.OnceFunc(func() { close(second) })
	provider.Hold = func(granted bool) {
		until := second
		if !granted {
			arrive()
			until = provider.Served
		}
		select {
		case <-until:
		case <-t.Context().Done():
		}
	}
	env := "CODEX_REFRESH_TOKEN_URL_OVERRIDE=" + address + "/oauth/token HTTPS_PROXY=" + address + " https_proxy=" + address
	p.bothAnswer(names, env+` codex exec -c chatgpt_base_url=`+address+` -c model_provider=mock -c 'model_providers.mock={name="mock",`+
		`base_url="`+address+`/v1",requires_openai_auth=true}' hello`)
	equal(t, "refreshes granted and refused", fmt.Sprint(provider.Refreshes()), "1 1")
	equal(t, "all that they share", p.sh(names[1], "grep -o refresh-1 ~/.codex/auth.json; ls -A /var/lib/paddock-login/agent"),
		"refresh-1\nauth.json\nauth.json.lock")

	p.sh(names[1], env+" codex logout")
	status(names[0], "1")
	p.sh(names[1], "echo made-up | codex login --with-api-key")
	status(names[0], "0")
}
