package scenario

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const planted = "made-up-PLANTED"

func TestKeysInAFolderStayOutside(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); request.Header.Get("X-Key") == planted+"-pay" || password == planted+"-git" {
			_, _ = io.WriteString(w, "accepted")
		}
	}))
	t.Cleanup(shop.Close)
	host := strings.Replace(shop.URL, "http://127.0.0.1", "host.paddock.internal", 1)
	onBoth(t, func(t *testing.T, p person) {
		folder, readOnly, copied, name := p.folder("shop"), p.folder("specs"), p.folder("blog"), "with-keys"
		p.hostShell(folder, `git init -q; mkdir api; echo JWT_SECRET=fill-me-in > .env.example; git add .; git commit -qm one
			git remote add origin http://me:`+planted+`-git@`+host+`/shop.git; printf 'PORT=3000\nPAY_KEY=`+planted+`-pay\n' > .env
			echo TOKEN=`+planted+`-api > api/.env; echo PRIVATE KEY `+planted+` > dev.pem`)
		p.hostShell(readOnly, "echo TOKEN="+planted+"-specs > .env")
		p.hostShell(copied, "echo TOKEN="+planted+"-blog > .env")
		const keyFiles = "cat .env api/.env dev.pem .git/config"
		before := p.hostShell(folder, keyFiles)
		p.removeLater(name)
		p.fails(0, []string{"create", name, folder, readOnly + ":ro", copied + ":copy"},
			"Keys kept out: .env, .git/config, api/.env, dev.pem", "--show")
		search := "sudo grep -Rl PLANTED . " + readOnly + " " + copied + " ~/.paddock | xargs"
		exposed := func() string { return p.sh(name, search) }
		equal(t, "readable", exposed(), "")
		contains(t, p.sh(name, "cat .env /etc/claude-code/CLAUDE.md"), "PORT=3000\nPAY_KEY=paddock-placeholder-",
			"stand-in", folder+"/api/.env", copied+"/.env")

		p.storeKey(planted+"-pay", "pay", "--env", "OTHER_NAME", "--host", host, "--sandbox", name)
		t.Cleanup(func() { p.paddock("secret", "rm", "pay") })
		equal(t, "placeholders at their hosts",
			p.sh(name, `. ./.env; curl -s -H "X-Key: $PAY_KEY" http://`+host+`; curl -s "$(git remote get-url origin)"`), "acceptedaccepted")

		equal(t, "git and writes inside", p.sh(name, `git config user.name Agent && git remote add other /tmp && git remote | xargs
			echo MINE=1 >> .env; tail -1 .env
			sudo sh -c 'rm -f .env dev.pem; echo x > dev.pem; ln .env bare; echo x > `+readOnly+`/.env' 2>/dev/null
			echo x > api/.env; cut -c1-5 `+readOnly+`/.env`),
			"origin other\nMINE=1\nTOKEN")
		p.check(p.client().Tool(t.Context(), name, "write", api.WriteArgs{Path: ".env", Content: "BY=tool"}, &api.WriteResult{}))
		equal(t, "written by a tool", p.sh(name, "cat .env"), "BY=tool")
		equal(t, "changes", p.paddock("changes", name, "--json"), "[]")
		equal(t, "on the computer", p.hostShell(folder, keyFiles), before)

		p.sh(name, "cp .env.example own.env; git add -f .env; mv api server")
		p.sh(name, "sed -i s/fill-me-in/generated/ own.env")
		p.paddock("stop", name)
		p.paddock("start", name)
		equal(t, "after a restart", p.sh(name, search+"; cat own.env"), "JWT_SECRET=generated")

		save := func(path string) {
			p.hostShell(folder, "printf 'PORT=1\nKEY="+planted+"-new' > ../saved; mv ../saved "+path)
		}
		save(".env")
		save(".env.local")
		equal(t, "the command after a save", p.sh(name, search+"; head -1 .env"), "PORT=1")

		container := p.container(name)
		p.killService()
		stores, unlock, err := checkpoint.Open(filepath.Join(p.Home().Data, "checkpoints")).Lock(folder)
		p.check(err)
		for _, path := range []string{".env", ".env.local", "api/.env", "server/.env", "dev.pem", ".git/config", "own.env"} {
			versions, err := stores[0].Versions(path)
			p.check(err)
			equal(t, path+" is in a checkpoint", len(versions) > 0, path == "own.env")
		}
		unlock()
		p.hostShell(folder, "rm .env; echo KEY="+planted+"-alone > .env")
		eventually(t, "the mounter to work on alone", func() bool {
			return strings.Contains(p.podman("exec", container, "cat", folder+"/.env"), "paddock-placeholder-")
		})

		p.fails(0, []string{"set", name, "--show", folder + "/.env", "--show", "config"}, "Keys kept out: .env.local")
		eventually(t, "the earlier mounter to end", func() bool {
			return len(strings.Fields(p.podman("ps", "--quiet", "--filter", "label=paddock.mounter-of="+container))) == 1
		})
		equal(t, "shown", p.sh(name, "grep -l PLANTED .env* .git/config | xargs; echo lost > .env"), ".env .git/config")
		p.paddock("undo", name, "--yes", ".env")
		equal(t, "a shown file comes back", p.hostShell(folder, "cat .env"), "KEY="+planted+"-alone")
		p.paddock("set", name, "--unshow", folder+"/.env", "--unshow", "config")
		equal(t, "taken back", exposed(), "")
	})
}

func TestHostIsolationSaysThatItKeepsNoKeyOut(t *testing.T) {
	p := on(t, "rootless")
	folder, name := p.folder("shop"), "bare-keys"
	p.hostShell(folder, "echo TOKEN="+planted+" > .env")
	p.removeLater(name)
	p.fails(0, []string{"create", name, folder, "--isolation", "host"}, "Nothing is kept out", ".env")
	p.sh(name, "rm .env")
	p.paddock("undo", name, "--yes")
	equal(t, "after an undo", p.hostShell(folder, "cat .env"), "TOKEN="+planted)
}
