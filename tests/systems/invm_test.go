package systems

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/backend/api"
)

// TestEngineInAVM has Paddock outside and Podman inside, as on macOS. The engine is chosen as on Linux.
func TestEngineInAVM(t *testing.T) {
	l := newLaptop(t)
	j := job{system: l, t: t, folder: l.project, flags: []string{"--image", smallImage}}
	j.do("engine", "machine")
	j.do("doctor", "--fix", "--yes")
	v := inVM{j, l}
	j.run(v.kernel, v.ownership, v.masks, v.reload, v.newCaps, v.longStream, v.share, v.diskWatch)
	j.do("quit")
	_, err := os.Stat(l.Path("running"))
	equal(t, "Quit stops the machine that Paddock started", os.IsNotExist(err), true)
}

// inVM holds the steps that only an engine in a VM has.
type inVM struct {
	job
	laptop laptop
}

func (v inVM) kernel() {
	box := v.sandbox()
	equal(v.t, "the engine", box.Engine, "machine")
	equal(v.t, "the kernel", box.Kernel, api.SeparateKernel)
	equal(v.t, "the kernel that it runs on", v.inside(bootID), v.laptop.vm.run("user", bootID))
}

func (v inVM) ownership() {
	equal(v.t, "owners inside", v.inside(`mkdir own && echo 'echo ran' >own/script && chmod +x own/script && ln -s script own/link
		stat -c %U notes own own/script | uniq; [ -O notes ] && ./own/link`), v.inside("whoami")+"\nran")
	for _, name := range []string{"own", "own/script", "own/link"} {
		info, err := os.Lstat(v.folder + "/" + name)
		must(v.t, err)
		equal(v.t, "the owner of "+name, int(info.Sys().(*syscall.Stat_t).Uid), v.laptop.UID)
	}
	equal(v.t, "the script outside", v.outside("./own/link"), "ran")
}

// follow keeps a shell running inside. Ask gives it a line, and returns the next one that it prints.
func (v inVM) follow() (ask func(line string) string, end func()) {
	cmd := v.paddock("exec", "-i", sandbox, "--", "bash")
	in, err := cmd.StdinPipe()
	must(v.t, err)
	out, err := cmd.StdoutPipe()
	must(v.t, err)
	cmd.Stderr = os.Stderr
	must(v.t, cmd.Start())
	lines := bufio.NewReader(out)
	return func(line string) string {
			fmt.Fprintln(in, line)
			answer, err := lines.ReadString('\n')
			must(v.t, err)
			return strings.TrimSpace(answer)
		}, func() {
			in.Close()
			must(v.t, cmd.Wait())
		}
}

// saveHidden saves the hidden files of a folder as an editor does. It then reads them inside, each just as the VM
// learns that it has been replaced, which a try to make its name brings about.
func (v inVM) saveHidden(folder string) {
	v.inside("cd " + folder + " && cat .env private.txt >/dev/null")
	v.outside("cd " + folder + " && for file in .env private.txt; do cp $file new && mv new $file; done")
	seen := v.inside("cd " + folder + ` && perl -e 'for (@ARGV) { mkdir $_; open $in, "<", $_; print <$in> }' .env private.txt`)
	if strings.Contains(seen, madeUpKey) || strings.Contains(seen, "diary") || !strings.Contains(seen, "ANTHROPIC_API_KEY=") {
		v.t.Errorf("hidden files in %s, after a save by rename: %q", folder, seen)
	}
}

func (v inVM) masks() {
	v.saveHidden(v.folder)
	v.outside("mv node_modules old && mkdir node_modules && mv old/mine node_modules && rmdir old")
	equal(v.t, "node_modules, made anew outside", v.inside("ls node_modules"), "its")
}

// saveWatched saves a file by rename, and returns what a watcher inside reads when it hears of that.
// Perl calls inotify itself, as the image has no other watcher.
func (v inVM) saveWatched(folder, content string) string {
	const watch = `perl -e '$| = 1; $fd = syscall 253; $at = "."; syscall 254, $fd, $at, 2; open $events, "<&=", $fd;
		open $old, "<page"; print "ready\n"; alarm 300; sysread $events, $event, 4096 until $event =~ /page/; open $new, "<page"; print <$new>'`
	ask, end := v.follow()
	defer end()
	equal(v.t, "the watcher", ask("cd "+folder+" && "+watch), "ready")
	v.outside("cd " + folder + " && echo " + content + " >new && mv new page")
	return ask("")
}

func (v inVM) reload() {
	equal(v.t, "a new file, to a watcher inside", v.saveWatched(v.folder, "edited"), "edited")
}

func (v inVM) newCaps() {
	v.do("set", sandbox, "--cpus", "0.8", "--memory", "600m")
	equal(v.t, "the changed caps", v.inside("echo $(cat /sys/fs/cgroup/cpu.max /sys/fs/cgroup/memory.max)"), "80000 100000 629145600")
	equal(v.t, "the changed memory cap", v.sandbox().Limits.Memory.Held, api.Enforced)
}

func (v inVM) longStream() {
	const size = 16 << 20
	sent, back := sha256.New(), sha256.New()
	cmd := v.paddock("exec", "-i", sandbox, "--", "cat")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = io.TeeReader(io.LimitReader(rand.Reader, size), sent), back, os.Stderr
	began := time.Now()
	must(v.t, cmd.Run())
	v.t.Logf("%5.1f s  16 MB in and out again", time.Since(began).Seconds())
	equal(v.t, "what came back", fmt.Sprintf("%x", back.Sum(nil)), fmt.Sprintf("%x", sent.Sum(nil)))
}

// share adds a folder of which the VM forgets nothing by itself.
func (v inVM) share() {
	other := v.laptop.Path(remembered + "/other")
	v.outside("mkdir " + other + " && cp .env private.txt " + other + " && cd " + other + " && echo more >page && touch gone")
	v.do("share", sandbox, other, "--yes")
	equal(v.t, "a folder that was shared later", v.inside("cd "+other+" && cat gone page && echo back >reply"), "more")
	equal(v.t, "its new file outside", v.outside("cd "+other+" && rm gone && cat reply"), "back")
	v.saveHidden(other)
	equal(v.t, "a replaced file, to a watcher inside", v.saveWatched(other, "replaced"), "replaced")
	equal(v.t, "a deleted file", v.inside("[ -e "+other+"/gone ] || echo gone"), "gone")
	v.do("unshare", sandbox, other, "--yes")
	equal(v.t, "the folder after unshare", v.inside("cat "+other+"/page 2>/dev/null; true"), "")
	v.hiddenFiles()
}

// diskWatch writes where the VM's disk has been written before, so that the computer's own loses no space.
func (v inVM) diskWatch() {
	const fill = "dd if=/dev/zero of=$HOME/big bs=1M count=120 conv=fsync status=none"
	v.inside(fill + " && rm $HOME/big && sync")
	v.do("set", sandbox, "--disk", "100m")
	writer := v.paddock("exec", sandbox, "--", "sh", "-c", fill)
	must(v.t, writer.Start())
	eventually(v.t, "the pause at the disk cap", func() bool { return v.sandbox().PausedBy == "cap" })
	v.do("set", sandbox, "--disk", "1g")
	must(v.t, writer.Wait())
	equal(v.t, "the file, after the cap was raised", v.inside("stat -c %s $HOME/big"), "125829120")
}
