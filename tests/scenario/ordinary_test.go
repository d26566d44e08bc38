package scenario

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestRootEndsAnyProcessButTheGuest(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		name := p.create("--pids", "256", "--approval", "allow-always")
		equal(t, "orphans made", p.sh(name, `i=0; while [ $i -lt 1000 ]; do sh -c 'true &' || exit; i=$((i+1)); done; echo $i`), "1000")
		none := func(what, selection string) {
			t.Helper()
			eventually(t, what, func() bool { return p.sh(name, "pgrep -c "+selection+" || true") == "0" })
		}
		none("no zombie", "-r Z")

		p.sh(name, "sudo service redis-server start && until redis-cli ping && sudo test -s /run/redis/redis-server.pid; do sleep 0.1; done")
		contains(t, p.sh(name, "sudo service redis-server stop; redis-cli ping 2>&1 || true"), "Connection refused")

		// Another user's program, and a daemon of root's that has left both its parent and its session.
		const others = "sudo setsid -f sleep 4242; sudo -u nobody sleep 4242 & until [ $(pgrep -cx sleep) = 2 ]; do :; done; echo both; wait"
		eventually(t, "a timeout after both have started", func() bool {
			result := p.execTool(name, api.ExecArgs{Command: others, Timeout: 1})
			contains(t, result.Stderr, "and was killed")
			none("what timed out to end", "-x sleep")
			return result.Stdout == "both\n"
		})

		// Signals 32 and 33 are glibc's own, and all that make starts has inherited them as ignored.
		const ignored = `echo $((0x$(grep SigIgn /proc/self/status | cut -f2) & ~0x180000000))`
		equal(t, "signals to the guest", p.sh(name, `sudo sh -c 'for n in $(seq 64); do kill -$n 1; done'; `+ignored), "0")
		p.linkThroughEngine(name)
		for _, kill := range []string{"kill -9 -1; exit 7", "exec sudo sh -c 'kill -9 -1; sleep 600'"} {
			want := map[bool]int{false: 7, true: 137}[strings.Contains(kill, "sudo")]
			equal(t, "the status that the same link brings of "+kill, p.background(name, kill).status(), want)
		}
		equal(t, "the guest, and its bridge that it still holds", p.sh(name, "pgrep -fx '/.paddock/guest serve'; pgrep -cx -r Z guest"), "1\n1")
		p.killService()
		none("the next link to release that bridge", "-r Z")
	})
}

func TestASandboxIsLikeTheUsersComputer(t *testing.T) {
	p := on(t, "rootless")
	p.client()
	p.killService()
	p.hostShell(p.Dir, "umask 077; TZ=Asia/Kathmandu bin/paddock ls")
	t.Cleanup(p.killService)
	folder := p.folder("shop")
	p.hostShell(folder, `mkdir -p node_modules/mine dep; touch node_modules/mine/index.js pyproject.toml
		echo '{"name":"dep","version":"1.0.0"}' > dep/package.json; tar czf dep.tgz dep; rm -r dep
		echo '{"dependencies":{"dep":"file:dep.tgz"}}' > package.json; printf 'node_modules/\n.venv/\n*lock*\n' > .gitignore
		git init -q; git add .; git commit -qm one`)
	const path = "/opt/it's here:/usr/local/bin:/usr/bin:/bin"
	args := []string{folder, "--memory", "1g", "--env", "PATH=" + path}
	var pnpms []string
	for _, version := range []string{"10.34.11", "12.31.0"} { // they read different settings
		installed, err := p.Pnpm(version)
		p.check(err)
		args, pnpms = append(args, installed+":ro"), append(pnpms, installed+"/.bin/pnpm")
	}
	name := p.create(args...)

	equal(t, "the zone", p.sh(name, `date +%z; sudo date +%z; node -p 'new Date().getTimezoneOffset()'`), "+0545\n+0545\n-345")
	equal(t, "umasks", p.sh(name, "umask; sudo sh -c umask"), "0077\n0022")
	equal(t, "a login shell's PATH", p.sh(name, `bash -lc 'echo $PATH'`), path+":/usr/local/games:/usr/games")
	equal(t, "/dev/shm", p.sh(name, "df -Pm /dev/shm | awk 'NR == 2 { print $2 }'"), "512")

	for _, pnpm := range pnpms {
		contains(t, p.sh(name, "rm -rf node_modules *lock* && "+pnpm+" install --offline >&2 && "+pnpm+" store path"), "/home/agent/")
	}
	equal(t, "after the repair", p.sh(name, `touch .venv/.old && sudo rm -r .venv/ "$PWD/node_modules" && rm -r node_modules &&
		npm install --offline >&2 && ls node_modules && ls -A .venv && git status --porcelain`), "dep")
	contains(t, p.sh(name, "rm -r node_modules missing 2>&1 || echo failed"), "rm: cannot remove 'missing'", "failed")
	equal(t, "the computer's own", p.hostShell(folder, "git status --porcelain; ls -A node_modules"), "mine")
}
