package scenario

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

func TestSharedFolders(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		live, readOnly, unshared := p.folder("My App,a:b 项目"), p.folder("specs"), p.folder("private")
		name := p.create(live, readOnly+":ro")

		equal(t, "working directory", p.sh(name, "echo hi > made.txt; pwd"), live)
		equal(t, "owner", owner(t, filepath.Join(live, "made.txt")), p.UID)
		contains(t, p.sh(name, "sudo touch "+readOnly+"/x 2>&1 || true"), "Read-only")
		equal(t, "an unshared folder", p.sh(name, "test -e "+unshared+" || echo absent"), "absent")

		p.sh(name, "echo kept > ~/home.txt; echo kept | sudo tee /opt/root.txt")
		p.paddock("stop", name)
		equal(t, "state", p.sandbox(name).State, api.Stopped)
		p.fails(125, []string{"exec", name, "--", "true"}, "not running", "paddock start")
		p.paddock("start", name)
		equal(t, "files after a restart", p.sh(name, "cat ~/home.txt /opt/root.txt"), "kept\nkept")

		p.paddock("rm", name)
		equal(t, "container", p.container(name), "")
		equal(t, "volume", p.podman("volume", "ls", "--quiet", "--filter", "name=paddock-"+name+"-"), "")
		equal(t, "the shared file is there", exists(filepath.Join(live, "made.txt")), true)
	})
}

func TestExec(t *testing.T) {
	p := on(t, "rootless")
	name := p.create("--env", "GREETING=a b=c")
	equal(t, "workspace", p.sh(name, "pwd"), p.Path("paddock/data/workspaces/default/"+name))
	equal(t, "variable", p.sh(name, `echo "$GREETING"`), "a b=c")
	p.fails(7, []string{"exec", name, "--", "sh", "-c", "echo oops >&2; exit 7"}, "oops")
	p.fails(125, []string{"exec", name, "--", "no-such-program"}, "not found")
	contains(t, p.paddock("exec", "-t", name, "--", "sh", "-c", "tty; stty size"), "/dev/pts/", "24 80")

	payload := make([]byte, 8<<20)
	_, _ = rand.Read(payload)
	echoed, err := p.Feed(bytes.NewReader(payload), "paddock", "exec", "-i", name, "--", "cat")
	p.check(err)
	equal(t, "8 MB came back whole", echoed == string(payload), true)

	// Also what sudo started, and also while unread input is piled up.
	r := p.start(bytes.NewReader(payload), "paddock", "exec", "-i", name, "--", "sh", "-c", "sudo sh -c 'echo up; exec sleep 4242'")
	eventually(t, "the command to start", func() bool { return r.stdout.String() != "" })
	p.check(r.Process.Signal(syscall.SIGKILL))
	eventually(t, "the command to end with its caller", func() bool { return p.sh(name, "pgrep -cx sleep || true") == "0" })

	p.sh(name, "echo work > notes; sudo mkdir made; sudo touch made/by-root")
	left := p.sandbox(name).Workdir
	p.paddock("rm", name)
	p.paddock("create", name)
	equal(t, "the workspace of a new sandbox with that name", p.sh(name, "ls -A"), "")
	archive := filepath.Join(p.folder("saved"), name+".zip")
	p.paddock("storage", "save", "default/"+name, filepath.Dir(archive))
	p.fails(1, []string{"storage", "save", "default/" + name, archive}, "exists already", "--force")
	saved, err := os.ReadFile(archive)
	p.check(err)
	contains(t, string(saved), "notes", "made/by-root")
	p.paddock("storage", "rm", "default/"+name, "--yes")
	equal(t, "the earlier workspace, with what root made", exists(left), false)
}

func TestContainerIsClosed(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		name := p.create(p.folder("shop"))
		equal(t, "network devices", p.sh(name, "tail -n +3 /proc/net/dev | cut -d: -f1 | xargs"), "lo")
		// CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, SETGID and SETUID.
		contains(t, p.sh(name, "grep CapBnd /proc/self/status"), "00000000000000fb")
		equal(t, "sockets", p.sh(name, "sudo find / -type s -not -path '/proc/*' -not -path '/sys/*' | sort | xargs"),
			"/run/paddock/gate.sock /run/paddock/link.sock /run/paddock/nested.sock /run/paddock/open.sock /run/paddock/ssh-agent.sock")
		contains(t, p.sh(name, "sudo tee /etc/claude-code/managed-settings.json /.paddock/guest 2>&1 </dev/null || true"),
			"managed-settings.json: Read-only")

		inspected := p.podman("inspect", p.container(name))
		inside := p.sh(name,
			`env; sudo sh -c 'cat /proc/[0-9]*/environ 2>/dev/null; grep -rh sk-ant-made /.paddock /run /etc /home /tmp /root' || true`)
		contains(t, inside, "ANTHROPIC_API_KEY=paddock-placeholder")
		log, _ := os.ReadFile(p.Home().Log("service"))
		for _, secret := range []string{rig.ModelKey, rig.HostSecret} {
			equal(t, secret+" leaked", strings.Contains(inside+inspected+string(log)+p.paddock("secret", "ls", "--json"), secret), false)
		}

		// A port of the computer that no key names.
		asking := p.background(name, "curl -s http://host.paddock.internal:"+strings.Split(registry.Address, ":")[1]+"/v2/")
		p.paddock("deny", p.awaitApproval(name).ID)
		asking.status()
		contains(t, asking.stdout.String(), "Paddock blocked host.paddock.internal")
		if !p.Rootless { // a set-up command installs a package in a rootless one
			const install = "sudo sh -c 'apt-get update -o Acquire::Languages=none && apt-get install -y hello' >/dev/null 2>&1"
			contains(t, p.sh(name, install+" && hello"), "Hello, world!")
		}
	})
}

func TestBadInputLeavesNothing(t *testing.T) {
	p := on(t, "rootless")
	folder, taken := p.folder("shop"), p.create()
	engineObjects := func() string { return p.podman("ps", "--all", "--quiet") + p.podman("volume", "ls", "--quiet") }
	eventually(t, "its mounter to end", func() bool { return len(strings.Fields(p.podman("ps", "--all", "--quiet"))) == 1 })
	before := engineObjects()
	for _, bad := range []struct {
		status int
		args   []string
		words  []string
	}{
		{1, []string{"x", folder + "/missing"}, []string{"does not exist", "create the folder"}},
		{1, []string{"x", p.Path("user")}, []string{"home folder", "own folder"}},
		{1, []string{"x", p.Path("paddock/config")}, []string{"controls Paddock"}},
		{1, []string{"x", "/etc"}, []string{"system folder"}},
		{1, []string{"../x"}, []string{"cannot name a sandbox", "letters"}},
		{1, []string{strings.ToUpper(taken)}, []string{"exists already", "another name"}},
		{1, []string{"x", "--cpus", "999"}, []string{"999 cores", "Choose between"}},
		{1, []string{"x", "--memory", "900t"}, []string{"900 TB", "the engine has"}},
		{2, []string{"x", "--memory", "lots"}, []string{"not a size", "4g"}},
		{1, []string{"x", "--allow", ""}, []string{"pattern"}},
		{1, []string{"x", "--image", registry.Address + "/missing:1"}, []string{"does not exist", "Check its name"}},
		{2, []string{}, []string{"--help"}},
	} {
		p.fails(bad.status, append([]string{"create"}, bad.args...), bad.words...)
	}
	equal(t, "sandboxes", len(data[[]json.RawMessage](p, "ls")), 1)
	equal(t, "engine objects", engineObjects(), before)
	p.fails(1, []string{"stop", "nobody"}, "no sandbox named", "paddock ls")
	p.fails(1, []string{"rm", ".."}, "no sandbox named")
}

func TestFailedStartIsUndone(t *testing.T) {
	p := on(t, "rootless")
	// An image with no sh: the container starts, and the creation fails after that.
	empty := p.folder("empty")
	p.check(os.Mkdir(filepath.Join(empty, "etc"), 0o755))
	archive, err := p.Output("tar", "-C", empty, "-c", ".")
	p.check(err)
	_, err = p.Feed(strings.NewReader(archive), "podman", "import", "-", "localhost/empty:1")
	p.check(err)
	name := "box" + strconv.FormatInt(serial.Add(1), 10)
	p.fails(1, []string{"create", name, "--image", "localhost/empty:1", "--allow", "ls *"}, "has no `sh`")
	equal(t, "sandboxes", p.paddock("ls", "--json"), "[]")
	equal(t, "container", p.container(name), "")
	equal(t, "volumes", p.podman("volume", "ls", "--quiet"), "")
	equal(t, "rules", p.paddock("policy", "ls", "--json"), "[]")
}
