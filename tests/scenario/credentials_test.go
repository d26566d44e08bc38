package scenario

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
)

// gitAndDatabase runs a real sshd and Redis in a second sandbox, whose ports are on the computer's loopback.
func (o office) gitAndDatabase() {
	o.start(nil, "ssh-agent", "-D", "-a", o.Path("run/agent"))
	eventually(o.t, "the SSH agent", func() bool { return exists(o.Path("run/agent")) })
	_, err := o.Output("sh", "-c", "ssh-keygen -q -t ed25519 -N '' -f key && ssh-add key")
	o.check(err)
	public, err := os.ReadFile(o.Path("user/key.pub"))
	o.check(err)

	servers, ssh, redis := o.create(o.folder("servers"), "--image", "localhost/fixture"), freePort(o.t), freePort(o.t)
	user := o.sh(servers,
		fmt.Sprintf("git init -q --bare /tmp/r.git && ssh-keygen -q -t ed25519 -N '' -f /tmp/host && echo '%s' > /tmp/keys && id -un", public))
	o.background(servers,
		fmt.Sprint("exec /usr/sbin/sshd -D -f /dev/null -h /tmp/host -o AuthorizedKeysFile=/tmp/keys -o StrictModes=no -o PidFile=none -p ", ssh))
	o.background(servers, fmt.Sprint("exec redis-server --save '' --port ", redis))
	ssh, redis = o.awaitPort(servers, ssh, true).HostPort, o.awaitPort(servers, redis, true).HostPort

	// No rule yet: the port is known from the command line, and raises a card.
	query := o.background(o.name, fmt.Sprintf("redis-cli -h host.paddock.internal -p %d echo stored", redis))
	o.paddock("approve", o.awaitApproval(o.name).ID)
	query.status()
	equal(o.t, "the database", query.stdout.String(), "stored\n")

	const commit = "git init -q /tmp/w && cd /tmp/w && git commit -q --allow-empty -m one"
	equal(o.t, "the author", o.sh(o.name, commit+" && git log --format='%an <%ae>'; git config alias.x || :"),
		`Zoë "Z" Test <test@example.com>`)
	o.paddock("net", "allow", o.name, onComputer(ssh))
	push := fmt.Sprintf("GIT_SSH_COMMAND='ssh -o BatchMode=yes -o StrictHostKeyChecking=no' "+
		"git -C /tmp/w push -q ssh://%s@%s/tmp/r.git HEAD:refs/heads/main", user, onComputer(ssh))
	byForce := "export SSH_AUTH_SOCK=/run/paddock/ssh-agent.sock; "
	o.refused(o.name, byForce+push, "Permission denied")
	o.paddock("set", o.name, "--ssh-agent", "--yes")
	o.sh(o.name, push)
	equal(o.t, "what was pushed", o.sh(servers, "git -C /tmp/r.git log --format=%s main"), "one")
	o.refused(o.name, "ssh-add -D", "Failed to remove")
	contains(o.t, o.sh(o.name, "ssh-add -L"), strings.Fields(string(public))[1])
	o.paddock("set", o.name, "--ssh-agent=false", "--yes")
	o.refused(o.name, byForce+push, "Permission denied")
}

func (o office) keyStaysOutside() {
	const value = "made-up-key-that-stays-outside-4711"
	basic := base64.StdEncoding.EncodeToString([]byte("git:" + value))
	repositories := o.t.TempDir()
	o.check(exec.Command("git", "init", "-q", "--bare", repositories+"/r.git").Run())
	git, err := exec.LookPath("git")
	o.check(err)
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + repositories, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=git"},
	}
	var seen atomic.Int32
	handler := http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		given := request.Header.Get("Authorization")
		if given != "Basic "+basic && given != "Bearer "+value {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		seen.Add(1)
		if w.Header().Set("X-Echo", given); request.URL.Path == "/echo" {
			fmt.Fprint(w, given, " ", value)
		} else {
			backend.ServeHTTP(w, request)
		}
	})
	own, other := o.site(handler), o.site(handler)
	o.giveKey("SERVICE_KEY", value, own)

	equal(o.t, "at another host",
		o.sh(o.name, `curl -sS -w '%{http_code}' -H "Authorization: Bearer $SERVICE_KEY" https://`+other+"/echo"), "401")
	equal(o.t, "requests that held it", seen.Load(), 0)
	echoes := o.sh(o.name, `curl -sSi -H "Authorization: Bearer $SERVICE_KEY" https://`+own+`/echo | tee ~/bearer
		curl -sSi --noproxy '*' --http1.1 -u "git:$SERVICE_KEY" https://`+own+"/echo | tee /tmp/basic")
	equal(o.t, "requests that held it", seen.Load(), 2)
	o.sh(o.name, `git init -q /tmp/k && cd /tmp/k && git commit -q --allow-empty -m pushed && git push -q "https://git:$SERVICE_KEY@`+
		own+`/r.git" HEAD:refs/heads/main`)
	pushed, _ := exec.Command("git", "-C", repositories+"/r.git", "log", "--format=%s", "main").Output()
	equal(o.t, "what was pushed", string(pushed), "pushed\n")

	equal(o.t, "the engine's log of the link", o.podman("inspect", "--format", "{{.HostConfig.LogConfig.Type}}", o.container(o.name)), "none")
	places := map[string]string{
		"the echoes":      echoes,
		"the environment": o.sh(o.name, "env; sudo cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null; :"),
		"inspect":         o.podman("inspect", o.container(o.name)),
		"the logs":        o.paddock("activity", "--json") + o.paddock("net", "log", o.name, "--json"),
	}
	for _, route := range []string{"state", "local/secrets", "local/sandboxes", "local/host-rules?sandbox=" + o.name} {
		places[route], err = o.Output("curl", "-sSf", "--unix-socket", o.Path("paddock/run/paddock.sock"), "http://paddock/v1/"+route)
		o.check(err)
	}
	for place, text := range places {
		if text == "" || strings.Contains(text, value) || strings.Contains(text, basic) {
			o.t.Errorf("%s: %s", place, text)
		}
	}
	// All files of the computer's: the container's layers and volumes, the engine's records, Paddock's database and logs.
	holders, err := o.Feed(strings.NewReader(value+"\n"+basic), "podman", "unshare", "sh", "-c", `grep -rlsF -D skip -f - "$0"; :`, o.Dir)
	o.check(err)
	equal(o.t, "the files that hold it", strings.TrimSpace(holders), o.Home().Config+"/keys.json")
}
