package systems

import (
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// launcher starts a program as a desktop's launcher does.
const launcher = "systemd-run --user --scope --quiet --slice=app.slice"

// desktop is the ordinary user of Debian 13, with the main job's sandbox.
type desktop struct {
	job
	vm *vm
}

func TestDebian13(t *testing.T) {
	debs, _ := filepath.Glob(filepath.Join(rig.Repository(), "build/dist/paddock_*_amd64.deb"))
	if len(debs) != 1 {
		t.Fatal("run `make package-linux` first; it makes one .deb, and there are these:", debs)
	}
	v := boot(t, debianDisk(t), ownClock...)
	v.put(debs[0], "/tmp/paddock.deb")
	v.run("root", "dpkg --install /tmp/paddock.deb && rm /tmp/paddock.deb")

	t.Run("user", func(t *testing.T) {
		d := desktop{account{v.in(t), "user", launcher}.job(t), v.in(t)}
		const facts = "{{.Host.CgroupsVersion}} {{.Host.CgroupManager}} {{.Host.OCIRuntime.Name}} {{.Host.Security.Rootless}}"
		equal(t, "the system", d.user(launcher+" podman info --format "+quote(facts)), "v2 systemd crun true")
		d.serviceInAnAppsScope()
		d.launcherEnds()
		d.run(d.network, d.nftables, d.capsBind, d.logout, d.server, d.reboot)
	})
	// Podman gives only root's containers an AppArmor profile.
	t.Run("root", func(t *testing.T) {
		j := account{vm: v.in(t), name: "root"}.job(t)
		j.run(j.network, func() {
			profile := j.inside("cat /proc/self/attr/current")
			equal(t, "confined by "+profile, strings.HasPrefix(profile, "containers-default") && strings.HasSuffix(profile, "(enforce)"), true)
		})
	})
}

func (d desktop) user(script string) string {
	d.t.Helper()
	return d.vm.run("user", script)
}

func (d desktop) awaitState(want api.SandboxState) {
	d.t.Helper()
	eventually(d.t, "the sandbox to be "+string(want), func() bool { return d.sandbox().State == want })
}

// serving asks without starting a service.
const serving = "curl --silent --fail --output /dev/null --unix-socket ~/.local/state/paddock/run/paddock.sock http://paddock/v1/state"

func (d desktop) awaitService() {
	d.t.Helper()
	eventually(d.t, "the service", func() bool { return d.vm.command("user", serving).Run() == nil })
}

// An app's scope has no cpu controller, and Podman lists only the controllers of its own cgroup.
func (d desktop) serviceInAnAppsScope() {
	serve := d.paddock("serve")
	must(d.t, serve.Start())
	d.awaitService()
	d.check()
	d.do("quit")
	must(d.t, serve.Wait())
}

// Some launchers make a unit that ends all its processes with the first.
func (d desktop) launcherEnds() {
	d.user("systemd-run --user --quiet --wait --slice=app.slice --setenv=PADDOCK_BASE_PACKAGES= paddock ls")
	d.user(serving)
}

func (d desktop) nftables() {
	rules := d.vm.run("root", `nsenter --net --target "$(pgrep --oldest --full 'guest serve')" nft list ruleset`)
	equal(d.t, "a redirect in "+rules, strings.Contains(rules, "redirect"), true)
}

func (d desktop) capsBind() {
	d.do("set", sandbox, "--cpus", "0.8", "--memory", "96m", "--disk", "32m")
	equal(d.t, "changed caps", d.inside("cd /sys/fs/cgroup; echo $(cat cpu.max memory.max)"), "80000 100000 100663296")
	said, _ := d.paddock("exec", sandbox, "--", "perl", "-e", `$n = 200 << 20; $x = "a"; $x x= $n`).CombinedOutput()
	equal(d.t, "the cause in "+string(said), strings.Contains(string(said), "ran out of memory at its cap of 96 MB"), true)

	d.inside("(sleep 1; fallocate -l 64M /tmp/big) >/dev/null 2>&1 &")
	d.awaitState(api.Paused)
	d.user("grep -q 'frozen 1' $(find /sys/fs/cgroup -path '*/libpod-*.scope/*' -name cgroup.events)")
	d.do("set", sandbox, "--cpus", "0.9", "--memory", "512m", "--disk", "1g")
	d.inside("rm /tmp/big")
}

// leaveWork writes in each kind of place, and returns what checks that all of it is there after the sandbox has ended.
func (d desktop) leaveWork(word string) (check func()) {
	const places = "~/kept node_modules/kept /opt/kept kept"
	d.inside("sudo chmod 777 /opt; echo " + word + " | tee " + places)
	saved := d.do("checkpoint", sandbox)
	d.inside("echo later >kept")
	return func() {
		equal(d.t, "the state after the "+word, d.sandbox().State, api.Stopped)
		d.do("start", sandbox)
		equal(d.t, "the last edit", d.inside("cat kept"), "later")
		d.do("undo", sandbox, "--to", saved, "--yes")
		equal(d.t, "the work", d.inside("echo $(cat "+places+")"), strings.TrimSpace(strings.Repeat(word+" ", 4)))
		d.caps()
		d.hiddenFiles()
	}
}

func (d desktop) logout() {
	check := d.leaveWork("logout")
	d.vm.logOut("user")
	eventually(d.t, "the user's processes to end", func() bool { return d.vm.run("root", "pgrep --count --uid user || true") == "0" })
	// systemd would have waited 90 seconds for it, as it would at a shutdown.
	equal(d.t, "what held up the logout", d.vm.run("root", "journalctl --boot --output cat | grep 'conmon.*timed out' || true"), "")
	check()
}

// The paired device is a second data folder of the same user.
const (
	device     = "PADDOCK_HOME=~/device paddock "
	fromDevice = device + "--remote tower exec " + sandbox + " -- "
)

// awaitDevice does not use ls, which answers from the last known state.
func (d desktop) awaitDevice() {
	d.t.Helper()
	eventually(d.t, "the device to get through", func() bool {
		return d.vm.command("user", device+"--remote tower net rules "+sandbox).Run() == nil
	})
}

// server follows the guide to remotes.
func (d desktop) server() {
	d.inside("sleep 9999 >/dev/null 2>&1 &")
	d.vm.run("root", "loginctl enable-linger user")
	d.user("systemctl --user enable --now paddock")
	eventually(d.t, "the unit to take over", func() bool { return d.vm.run("user", "ss -Hltn sport = 7443") != "" })
	d.user(device + "remote add tower " + quote(d.do("pair", "--address", "127.0.0.1")))

	// The sandbox has a folder and a port of the server's own.
	const allow = "[Service]\nEnvironment=\"PADDOCK_ALLOW=--allow-folders --allow-loopback\""
	d.user("echo " + quote(allow) + " | systemctl --user edit --stdin paddock && systemctl --user restart paddock")
	d.awaitDevice()
	d.user("systemctl --user kill --kill-whom=main --signal=KILL paddock")
	eventually(d.t, "systemd to start it again", func() bool { return d.user("systemctl --user show paddock -P NRestarts") == "1" })
	d.awaitDevice()
	equal(d.t, "a process that ran through it all", d.user(fromDevice+"pgrep --count sleep"), "1")
}

func (d desktop) reboot() {
	check := d.leaveWork("reboot")
	d.vm.reboot()
	eventually(d.t, "the unit to listen with nobody logged in", func() bool { return d.vm.run("root", "ss -Hltn sport = 7443") != "" })
	d.awaitDevice()
	check()
	equal(d.t, "the network rule", d.user(fromDevice+"bash -c 'head -c 7 </dev/tcp/host.paddock.internal/22'"), "SSH-2.0")

	d.user(device + "quit; paddock quit")
	eventually(d.t, "the unit to end", func() bool { return d.user("systemctl --user show paddock -P ActiveState") == "inactive" })
}
