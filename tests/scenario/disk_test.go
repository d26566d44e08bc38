package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
)

const megabyte = 1 << 20

func zeros(path string, megabytes int) string {
	return fmt.Sprintf("dd if=/dev/zero of=%s bs=1M count=%d status=none", path, megabytes)
}

// takes checks a sandbox's disk use, to within what folders and its own few files add.
func (p person) takes(name, after string, megabytes int64) api.DiskReport {
	p.t.Helper()
	report := data[api.DiskReport](p, "disk", name)
	if report.Used < (megabytes-1)*megabyte || report.Used > (megabytes+3)*megabyte {
		p.t.Fatalf("after %s it takes %d MB, want %d: %+v", after, report.Used/megabyte, megabytes, report.Largest)
	}
	return report
}

func TestDiskCap(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		live, copied := p.folder("shop"), p.folder("draft")
		p.check(os.WriteFile(filepath.Join(live, "package.json"), []byte("{}"), 0o644))
		p.check(os.WriteFile(filepath.Join(live, "old.bin"), make([]byte, 80*megabyte), 0o644))
		p.check(p.Give(live))
		name := p.create(live, copied+":copy", "--disk", "64m", "--approval", "allow-always")
		t.Cleanup(func() { _, _ = p.Output("paddock", "rm", "--force", name) })
		equal(t, "held", p.sandbox(name).Limits.Disk.Held, api.Watched)

		// The person builds in the shared folder, while the sandbox is busy with a scratch file.
		busy := p.start(nil, "paddock", "exec", name, "--", "sh", "-c",
			"while :; do "+zeros("/tmp/scratch", 2)+" conv=notrunc; echo; sleep 0.05; done")
		eventually(t, "the sandbox to be busy", func() bool { return busy.stdout.String() != "" })
		_, err := p.Output("sh", "-c", zeros(live+"/mine.bin", 100))
		p.check(err)
		p.takes(name, "the person's build", 2)
		p.check(busy.Process.Kill())

		p.sh(name, "truncate -s 50G /tmp/sparse sparse; sudo "+zeros("/root/secret", 6)+"; "+zeros("$HOME/own", 6)+"; ln $HOME/own $HOME/again; "+
			zeros("node_modules/dep", 6)+"; "+zeros(copied+"/draft", 6))
		p.takes(name, "writing to its own places", 26)
		p.sh(name, zeros("built.bin", 6)+"; mkdir many; cd many; head -c 1536 /dev/zero | split -b 1 -a 3")
		p.takes(name, "writing to the shared folder", 38)
		p.sh(name, "fallocate -l 6M reserved; mv built.bin renamed.bin")
		p.takes(name, "reserving space", 44)
		p.sh(name, "exec 3>/tmp/gone; rm /tmp/gone; head -c 6M /dev/zero >&3; sleep 9999 >/dev/null 2>&1 &")
		contains(t, fmt.Sprint(p.takes(name, "deleting an open file", 50).Largest), "/root/secret", "/renamed.bin", "deleted")

		// Nobody asks now: the watch must notice by itself. The command waits, and says so.
		writer := p.start(nil, "paddock", "exec", name, "--", "sh", "-c",
			zeros("/tmp/big", 40)+"; until test -e go-on; do sleep 0.05; done; echo done")
		p.awaitState(name, api.Paused)
		p.fails(125, []string{"exec", name, "--", "true"}, "paused at its disk cap", "of 64 MB", "paddock disk", "--disk")
		eventually(t, "the waiting command to be told", func() bool { return strings.Contains(writer.stderr.String(), "paused at its disk cap") })
		p.check(os.WriteFile(filepath.Join(live, "go-on"), nil, 0o644))
		p.paddock("set", name, "--disk", "128m")
		equal(t, "the command that waited", writer.status(), 0)
		p.takes(name, "raising the cap", 90)

		contains(t, p.paddock("set", name, "--disk", "80m"), "80 MB disk")
		p.killService()
		equal(t, "state under the next service", p.sandbox(name).State, api.Paused)
		equal(t, "paused", p.takes(name, "a restart of the service", 90).Paused, true)
		p.fails(1, []string{"disk", name, "--delete", live + "/mine.bin", "--yes"}, "shared folder")
		p.fails(1, []string{"disk", name, "--delete", "/tmp/big"}, "--yes")
		p.paddock("disk", name, "--delete", "/tmp/big", "--delete", "/root", "--delete", "/var", "--yes")
		equal(t, "what is left", p.sh(name, "sudo ls /tmp/big /root/secret /root/.bashrc "+live+"/mine.bin 2>/dev/null | xargs"),
			"/root/.bashrc "+live+"/mine.bin")
		p.takes(name, "freeing space", 44)

		// An agent's call is answered. Deleting on the computer lets the sandbox go on.
		_, err = p.Feed(strings.NewReader(`{"command": "fallocate -l 200M huge; sleep 9999"}`), "paddock", "tool", name, "exec")
		equal(t, "the tool fails", err != nil, true)
		equal(t, "state", p.sandbox(name).State, api.Paused)
		p.check(os.Remove(filepath.Join(live, "huge")))
		p.awaitState(name, api.Running)

		// Above its cap it can be stopped and started, to tidy up inside, and removed.
		p.paddock("set", name, "--disk", "16m")
		p.paddock("stop", name)
		p.paddock("start", name)
		p.sh(name, "rm -r many")
		equal(t, "paused", p.takes(name, "tidying up", 32).Paused, false)

		// In a new container, what the old one wrote still counts.
		p.paddock("set", name, "--disk", "64m")
		p.sh(name, "rm /tmp/sparse; sudo "+zeros("/opt/installed", 10))
		p.paddock(p.shareAnew(name, p.folder("notes"))...)
		contains(t, fmt.Sprint(p.takes(name, "a change of folders", 42).Largest), string(api.DiskCarried))
		p.paddock("set", name, "--disk", "44m")
		p.start(nil, "paddock", "exec", name, "--", "sh", "-c", zeros("/tmp/big", 8))
		p.awaitState(name, api.Paused)
		p.paddock("rm", "--force", name)
		equal(t, "container", p.container(name), "")
	})
}

func TestTheComputersDiskIsKeptFromFilling(t *testing.T) {
	p := on(t, "rootful")
	small := string(p.smallDisk(p.folder("small"), "200m"))
	name, idle := p.create(small), p.create(small)

	// The person leaves 40 MB, which is less than the reserve. That pauses nobody, and leaves room to work.
	p.check(os.WriteFile(filepath.Join(small, "mine.bin"), make([]byte, 160*megabyte), 0o644))
	p.takes(name, "the person's writing", 0)
	p.sh(name, zeros("work.bin", 12))
	equal(t, "paused", p.takes(name, "some work", 12).Paused, false)

	p.start(nil, "paddock", "exec", name, "--", "sh", "-c", zeros("more.bin", 16))
	p.awaitState(name, api.Paused)
	p.fails(125, []string{"exec", name, "--", "true"}, "filling the computer's disk")
	equal(t, "the idle one", data[api.DiskReport](p, "disk", idle).Paused, false)
	p.check(os.Remove(filepath.Join(small, "mine.bin")))
	p.awaitState(name, api.Running)
}
