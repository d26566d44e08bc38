package scenario

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
)

func TestOnlyAGoodPairingURLAndAGoodTokenGetIn(t *testing.T) {
	t.Parallel()
	p, owner := withoutEngine(t), withoutEngine(t)
	owner.fails(1, []string{"pair"}, "does not listen", "--listen")
	address, err := owner.Listen()
	p.check(err)
	add := func(name, pairingURL string) []string { return []string{"remote", "add", name, pairingURL} }
	expiring, pairingURL := data[api.Invitation](owner, "pair", "--expires", "1s"), owner.paddock("pair")
	wrong := pairingURL[:len(pairingURL)-26] + strings.Repeat("A", 26)
	contains(t, pairingURL, "paddock://"+address+"/")

	p.fails(1, add("tower", wrong), "token is wrong", "paddock pair")
	p.fails(1, add("tower", pairingURL[:len(pairingURL)-5]), "not a whole pairing URL")
	p.fails(1, add("local", pairingURL), "Choose another")
	p.paddock(add("tower", pairingURL)...)
	p.fails(1, add("again", pairingURL), "used already")
	time.Sleep(time.Until(expiring.ExpiresAt))
	p.fails(1, add("late", expiring.Link), "has expired")

	devices := data[[]api.Device](owner, "devices", "ls")
	equal(t, "devices", fmt.Sprint(len(devices), devices[0].Connected), "1 true")
	token := p.hostShell(p.Home().Config, `sed -n 's/.*"token": "\(.*\)".*/\1/p' remotes.json`)
	equal(t, "the token's length", len(token), 52)
	equal(t, "what holds it on the server", owner.hostShell(owner.Path("paddock"), "grep -rlsF "+token+" . || true"), "")
	owner.paddock("devices", "revoke", devices[0].ID)
	tower := device{person: p.aimedAt("tower"), local: p, owner: owner}
	contains(t, tower.awaitRemote(api.RemoteRefused).Reason, "revoked")
	tower.fails(1, []string{"ls"}, "revoked", "`paddock pair`")
	p.paddock(add("tower", owner.paddock("pair"))...)
	tower.paddock("ls")

	// Each minute allows ten failures, and a minute may end meanwhile.
	eventually(t, "attempts to be limited", func() bool {
		_, err := p.Output("paddock", add("guess", wrong)...)
		return strings.Contains(err.Error(), "too many failed attempts")
	})

	owner.killService()
	p.check(os.Remove(owner.Home().Config + "/server.pem"))
	_, err = owner.Listen("--listen", address)
	p.check(err)
	p.fails(1, []string{"remote", "reconnect", "tower"}, "certificate at "+address+" has changed", "nothing was sent")
	tower.awaitRemote(api.RemoteRefused)
}

func TestAPairedDeviceHasNothingOfTheServersOwn(t *testing.T) {
	t.Parallel()
	p := paired(t)
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a sandbox has reached the server's loopback")
	}))
	defer site.Close()
	own, inward := p.owner.folder("own"), onComputer(portOf(site))
	name, owners := p.create("--net", "open"), p.owner.create("--isolation", "host")
	for flag, attempts := range map[string][][]string{
		"--allow-folders": {
			{"create", "refused", "--on-server", own + ":ro"}, {"share", name, "--on-server", own, "--yes"},
			{"create", "refused", "--image", "dir:" + own},
		},
		"--allow-host": {
			{"create", "refused", "--isolation", "host"}, {"set", name, "--ssh-agent"}, {"files", "ls", owners},
			{"stop", owners}, {"doctor", "--report"},
		},
		"--allow-loopback": {
			{"net", "allow", name, inward}, {"net", "allow", name, site.Listener.Addr().String()}, {"net", "rm", name, inward},
			{"create", "refused", "--image", site.Listener.Addr().String() + "/image"},
		},
	} {
		for _, args := range attempts {
			p.fails(1, args, "A paired device is not allowed", flag)
		}
	}
	p.fails(125, []string{"exec", owners, "--", "true"}, "--allow-host")
	_, err := p.Feed(strings.NewReader("made-up"), "paddock", "secret", "set", "inward", "--env", "INWARD", "--host", inward)
	contains(t, fmt.Sprint(err), "--allow-loopback")

	// An open network does not reach it, and the device cannot answer for it.
	curl := []string{"exec", name, "--", "curl", "-fsS", "http://" + inward}
	p.fails(22, curl, "403")
	p.paddock("set", name, "--net", "ask")
	fetch := p.start(nil, "paddock", curl...)
	card := p.awaitApproval(name)
	p.fails(1, []string{"approve", card.ID}, "--allow-loopback")
	p.paddock("deny", card.ID)
	equal(t, "the fetch worked", fetch.status() == 0, false)
}

func TestAServerCanAllowMore(t *testing.T) {
	t.Parallel()
	local, owner := withoutEngine(t), withoutEngine(t)
	address, err := owner.Listen("--allow-folders", "--allow-host", "--allow-loopback")
	local.check(err)
	wire, err := local.Pair(remoteName, owner.Computer, address)
	local.check(err)
	defer wire.Close()
	p, own := local.aimedAt(remoteName), owner.folder("own")
	contains(t, local.paddock("remote", "ls"), "containers, folders, host, loopback")
	name := fmt.Sprint("box", serial.Add(1))
	p.paddock("create", name, "--isolation", "host", "--on-server", own)
	p.sh(name, "touch made")
	equal(t, "the server's own folder has changed", exists(own+"/made"), true)
	p.paddock("net", "allow", "--global", onComputer(1))
	contains(t, owner.paddock("net", "rules", "--global"), onComputer(1))

	local.paddock("remote", "rm", remoteName)
	owner.await("the token to be given up", func(state api.State) bool { return len(state.Devices) == 0 })
	equal(t, "the sandbox there", owner.sandbox(name).State, api.Running)
}
