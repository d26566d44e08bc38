package scenario

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// shareAnew is the arguments that share a folder in a way that takes a new container: together with one that lies in it.
func (p person) shareAnew(name, folder string) []string {
	p.hostShell(folder, "mkdir -p inner")
	return []string{"share", name, folder, filepath.Join(folder, "inner"), "--yes"}
}

// holdInFlight sends an open folder to itself over a socket, and never receives it.
var holdInFlight = `socketpair(my $to, my $from, 1, 1, 0); open(my $folder, "<", $ARGV[0]) or die; my $byte = "x";
	my $data = pack("P Q", $byte, 1); my $control = pack("Q i i i x4", 20, 1, 1, fileno($folder));
	my $message = pack("Q Q P Q P Q Q", 0, 0, $data, 1, $control, 24, 0);
	syscall(` + strconv.Itoa(syscall.SYS_SENDMSG) + `, fileno($to), $message, 0) == 1 or die;
	close $folder; $| = 1; print "held\n"; sleep`

func TestFoldersChangeWhileProgramsRun(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, p person) {
		first, notes, shop, specs := p.folder("first"), p.folder("notes"), p.folder("My Shop"), p.folder("specs")
		const key = "made-up-0123456789abcdef"
		p.hostShell(notes, "echo mine > note; echo API_KEY="+key+" > .env")
		p.hostShell(shop, "git init -q; echo API_KEY="+key+" > .env; echo {} > package.json; mkdir node_modules; touch node_modules/mine")
		name := p.create(first, notes)
		// It reads the folder all the time, so it would see it in any moment at which it had no masks.
		p.sh(name, `setsid sh -c 'until cat "$0/.env" && ls "$0/node_modules"; do :; done > /tmp/seen; exec sleep 1000' \
			'`+shop+`' >/dev/null 2>&1 &
			cd `+notes+`; setsid tail -f note >/dev/null 2>&1 &`)

		p.paddock("share", name, shop, specs+":ro")
		eventually(t, "the reader to see it", func() bool { return p.sh(name, "pgrep -c sleep || true") == "1" })
		equal(t, "what it saw", p.sh(name, "grep -c API_KEY /tmp/seen; grep -c -e "+key+" -e mine /tmp/seen || true"), "1\n0")
		p.fails(1, []string{"exec", name, "--", "sudo", "sh", "-c", `mount -o remount,rw "$0"; touch "$0/no"`, specs}, "Read-only file system")
		p.sh(name, `cd '`+shop+`'; rm package.json; echo 'exit 1' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push`)
		p.paddock("deny", p.awaitApproval(name).ID)
		equal(t, "the planted hook", exists(shop+"/.git/hooks/pre-push"), false)
		p.paddock("undo", name, "--yes")
		equal(t, "after an undo", p.hostShell(shop, "cat package.json"), "{}")

		p.fails(1, []string{"unshare", name, notes}, "ends the programs", "(tail)", "--yes")
		equal(t, "after the refusal", p.sh(name, "pgrep -c tail; cat "+notes+"/note; grep -c "+key+" "+notes+"/.env || true"), "1\nmine\n0")
		p.paddock("unshare", name, notes, "--yes")
		const state = `pgrep -c tail; pgrep -c sleep; grep -c "$0" "$1/.env"; test -e "$2" || echo gone`
		look := func() string { return p.paddock("exec", name, "--", "sh", "-c", state, key, shop, notes) }
		equal(t, "after unsharing", look(), "0\n1\n0\ngone")

		if p.Rootless && os.Geteuid() == 0 {
			return // the rest is the same for both, and takes a new container
		}

		// An image would hold this file in full.
		p.sh(name, "truncate -s 8T /tmp/sparse")
		p.fails(1, p.shareAnew(name, p.folder("more")), "sparse files counted in full")
		p.sh(name, "rm /tmp/sparse")

		// A folder that is on its way between two processes is open in neither, and only a restart frees it.
		p.sh(name, `setsid perl -e '`+holdInFlight+`' `+specs+` >/tmp/held 2>&1 & until test -s /tmp/held; do sleep 0.01; done`)
		p.fails(1, []string{"unshare", name, specs}, "This restarts "+name)
		equal(t, "after that refusal", p.sh(name, "cat /tmp/held; ls -d "+specs), "held\n"+specs)
		p.paddock("unshare", name, specs, "--yes")
		equal(t, "after the restart", look(), "0\n0\n0\ngone")

		// A folder that came later takes no new container at a start.
		container := p.podman("inspect", "--format", "{{.Id}}", p.container(name))
		p.paddock("share", name, notes+":ro")
		p.check(os.WriteFile(filepath.Join(notes, "note"), []byte("later"), 0o644))
		p.paddock("stop", name)
		p.paddock("start", name)
		equal(t, "after a start", p.sh(name, "cd "+notes+"; cat note; grep -c "+key+" .env; touch no 2>/dev/null || echo refused"),
			"later0\nrefused")
		equal(t, "the container", p.podman("inspect", "--format", "{{.Id}}", p.container(name)), container)
	})
}
