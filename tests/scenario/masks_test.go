package scenario

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

const checksums = `find . -path ./.git -prune -o -type f -exec cksum {} + | sort`

func TestDependenciesArePrivate(t *testing.T) {
	p := on(t, "rootless")
	folder := p.folder("My App")
	p.hostShell(folder, `mkdir -p node_modules/dep api/web dep action/node_modules
		echo '{"name":"dep","version":"1.0.0"}' > dep/package.json; echo 'console.log("linux")' > dep/index.js; tar czf dep.tgz dep; rm -r dep
		echo '{"dependencies":{"dep":"file:dep.tgz"}}' > package.json; echo {} > api/web/package.json; touch api/pyproject.toml
		echo tracked > action/node_modules/index.js; echo mac > node_modules/dep/index.js; echo /node_modules > .gitignore
		git init -q; git add .; git commit -qm one`)
	before := p.hostShell(folder+"/node_modules", checksums)
	name := p.create(folder)
	private := []string{folder + "/api/.venv", folder + "/api/web/node_modules", folder + "/node_modules"}
	equal(t, "private folders", strings.Join(p.sandbox(name).Covers.Private, " "), strings.Join(private, " "))
	equal(t, "owner", owner(t, private[0]), p.UID)
	equal(t, "git on the computer", p.hostShell(folder, "git status --porcelain"), "")
	equal(t, "at first, and git inside", p.sh(name, "ls -A node_modules; git status --porcelain"), "")
	contains(t, p.sh(name, "cat /etc/claude-code/CLAUDE.md"), "start empty", private[0])

	p.sh(name, "npm install --offline --package-lock-only && npm ci --offline && echo python > api/.venv/made")
	p.paddock("stop", name)
	p.paddock("start", name)
	equal(t, "after a restart", p.sh(name, "node node_modules/dep; cat api/.venv/made"), "linux\npython")
	equal(t, "the computer's own", p.hostShell(folder+"/node_modules", checksums), before)
	if changes := p.paddock("changes", name); strings.Contains(changes, "node_modules") || strings.Contains(changes, ".venv") {
		t.Errorf("private folders are among the changes:\n%s", changes)
	}
	equal(t, "the computer's .venv", p.hostShell(folder, "ls -A api/.venv"), "")

	p.hostShell(folder, "rm -r api/.venv node_modules; mkdir -p node_modules/dep; echo newer > node_modules/dep/index.js")
	eventually(t, "the private folders to return", func() bool {
		return p.sh(name, "cat node_modules/dep/index.js api/.venv/made || true") == "console.log(\"linux\")\npython"
	})
	p.podman("kill", p.podman("ps", "--quiet", "--filter", "label=paddock.mounter-of="+p.container(name), "--latest"))
	p.hostShell(folder, "mv node_modules ../was; cp -r ../was node_modules")
	equal(t, "the next command, after the mounter was lost too", p.sh(name, "cat node_modules/dep/index.js"), `console.log("linux")`)
	p.paddock("rm", name)
	equal(t, "the empty folders are left", slices.ContainsFunc(private[:2], exists), false)
	equal(t, "the computer's own at the end", p.hostShell(folder, "cat node_modules/dep/index.js"), "newer")
}

func TestHiddenFilesStayHidden(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		folder, readOnly := p.folder("a,b"), p.folder("specs")
		p.hostShell(folder, `mkdir -p api keys store; for file in .env api/.env keys/one store/linked late.pem; do echo SECRET > $file; done
			ln -s linked store/.env; echo open > plain`)
		p.hostShell(readOnly, "echo SECRET > .env")
		before := p.hostShell(folder, checksums)
		p.fails(1, []string{"create", "bad-glob", folder, "--hide", "[a"}, "not a glob")
		p.fails(1, []string{"create", "no-container", folder, "--hide", ".env", "--isolation", "host"}, "Use a container")
		name := p.create(folder, readOnly+":ro", "--hide", ".env", "--hide", "keys/")
		exposed := func() string { return p.sh(name, "sudo grep -rl SECRET . "+readOnly+" || true") }
		equal(t, "readable", exposed(), "./late.pem")
		equal(t, "masks", p.sandbox(name).Covers.MaskedCount, 5)
		equal(t, "tampering", p.sh(name, `sudo sh -c 'echo x > .env; rm -rf .env keys; mv .env bare; ln .env bare; umount .env' 2>/dev/null
			cat plain bare .env || true`), "open")
		equal(t, "on the computer", p.hostShell(folder, checksums), before)

		equal(t, "changes", p.paddock("changes", name, "--json"), "[]")

		process := p.sh(name, "sleep 4242 >/dev/null 2>&1 & echo $!")
		p.paddock("set", name, "--hide", "*.pem")
		equal(t, "readable after set", exposed(), "")
		hiddenAgain := func(script string) {
			t.Helper()
			p.hostShell(folder, script)
			eventually(t, "masks after "+script, func() bool { return exposed() == "" })
		}
		const saveByRename = "echo SECRET > ../saved; mv ../saved "
		hiddenAgain(saveByRename + ".env")
		hiddenAgain("mv store/linked ../old; " + saveByRename + "store/linked")
		hiddenAgain("mkdir -p new/deep; " + saveByRename + "new/deep/.env")
		hiddenAgain("mv new moved; " + saveByRename + "moved/deep/other.pem")
		p.podman("kill", p.podman("ps", "--quiet", "--filter", "label=paddock.mounter-of="+p.container(name), "--latest"))
		hiddenAgain(saveByRename + "api/.env")
		p.killService()
		hiddenAgain(saveByRename + ".env")
		equal(t, "its process", p.sh(name, "pgrep -x sleep"), process)

		p.fails(1, []string{"set", name, "--unhide", "keys/"}, "--yes")
		p.paddock("set", name, "--unhide", "keys/", "--yes")
		equal(t, "readable at the end", exposed(), "./keys/one")
		container := p.container(name)
		p.paddock("stop", name)
		equal(t, "helpers", p.podman("ps", "--quiet", "--filter", "label=paddock.mounter-of="+container), "")
	})
}

// An engine with another host name counts as one in a VM. Here the kernel reports the computer's
// edit as well, so the test saves by rename, and waits for a change, which only Paddock raises.
func TestEditsReachWatchersThroughAVM(t *testing.T) {
	p := on(t, "rootful")
	address := "unix://" + p.Path("run/vm.sock")
	p.start(nil, "unshare", "--uts", "sh", "-c", `hostname machine; exec podman system service --time=0 "$0"`, address)
	eventually(t, "the engine", func() bool {
		_, err := p.Output("podman", "--url", address, "version")
		return err == nil
	})
	folder := p.folder("site")
	p.hostShell(folder, "mkdir src; echo one > src/page.js")
	create := func(folder string) error {
		_, err := p.client().Create(t.Context(),
			api.CreateSandbox{Name: "in-vm", Endpoint: address, Folders: []api.Folder{{Path: folder, Mode: api.Live}}})
		return err
	}
	contains(t, fmt.Sprint(create(p.Path("run"))), "vm.sock, which controls Paddock or its engine")
	p.check(create(folder))
	p.removeLater("in-vm")
	watching := p.start(nil, "paddock", "exec", "in-vm", "--", "node", "-e",
		`fs.watch('src', (kind, name) => { if (kind == 'change') { console.log(name); process.exit() } }); console.log('ready')`)
	eventually(t, "the watcher", func() bool { return strings.Contains(watching.stdout.String(), "ready") })
	p.hostShell(folder, "echo two > ../edit; touch -d '2001-02-03 04:05:06.789' ../edit; cp -p ../edit ../saved; mv ../saved src/page.js")
	equal(t, "status", watching.status(), 0)
	contains(t, watching.stdout.String(), "page.js")
	edit, err := os.Stat(folder + "/../edit")
	p.check(err)
	page, err := os.Stat(folder + "/src/page.js")
	p.check(err)
	equal(t, "the file's time", page.ModTime(), edit.ModTime())

	p.paddock("set", "in-vm", "--memory", "700m")
	equal(t, "a changed cap, which only the guest can read back", p.sandbox("in-vm").Limits.Memory.Held, api.Enforced)
}
