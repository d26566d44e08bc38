package systems

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/tests/rig"
)

// wine is a Windows computer that has no git and no engine. Nothing that it writes outlasts the test.
type wine struct {
	// dir is a folder that Linux programs and Wine's both see at this path, as they do the checkout.
	dir string
	// first is the process that holds its namespaces.
	first *exec.Cmd
}

// wineSession lays an overlay on the cached root, starts Wine, and ends with its standard input.
const wineSession = `cached=$1 dir=$2 checkout=$3 root=$2/root
	[ "$(ip -o link show up lo)" ] || ip link set lo up
	mkdir "$root" "$dir/upper" "$dir/work"
	mount -t overlay overlay -o "lowerdir=$cached,upperdir=$dir/upper,workdir=$dir/work" "$root"
	mkdir -p "$root$dir" "$root$checkout"
	mount --bind "$dir" "$root$dir"
	mount --bind -o ro "$checkout" "$root$checkout"
	mount -t proc proc "$root/proc"
	mount --rbind /dev "$root/dev"
	chroot "$root" sh -ec 'wineserver --persistent; wine cmd /c exit' </dev/null >"$dir/wine.log" 2>&1
	echo ready
	cat; exit`

var wineEnv = []string{
	"HOME=/root", "LANG=C.UTF-8", "PATH=/usr/bin:/usr/sbin", "XDG_RUNTIME_DIR=/tmp", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=",
}

// startWine gives Wine namespaces of its own. Without the flag --net, it shares this computer's loopback.
func startWine(t *testing.T, unshareFlags ...string) wine {
	t.Helper()
	script, err := os.ReadFile("wine-root.sh")
	must(t, err)
	root := cached(t, "wine", string(script), func(path string) *exec.Cmd { return exec.Command("./wine-root.sh", path) })
	dir, err := os.MkdirTemp("/var/tmp", "wine")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })

	w := wine{dir: dir, first: exec.Command("unshare", append(unshareFlags, "--mount", "--pid", "--kill-child",
		"sh", "-ec", wineSession, "sh", root, dir, rig.Repository())...)}
	w.first.Env, w.first.Stderr = wineEnv, os.Stderr
	keep, err := w.first.StdinPipe()
	must(t, err)
	said, err := w.first.StdoutPipe()
	must(t, err)
	must(t, w.first.Start())
	t.Cleanup(func() {
		keep.Close()
		must(t, w.first.Wait())
	})
	if line, _ := bufio.NewReader(said).ReadString('\n'); line != "ready\n" {
		log, _ := os.ReadFile(filepath.Join(dir, "wine.log"))
		t.Fatalf("Wine did not start: %s", log)
	}
	return w
}

// enter is the start of a command line that runs a Linux program in Wine's root.
func (w wine) enter() []string {
	namespaces := fmt.Sprintf("/proc/%d/ns/", w.first.Process.Pid)
	return append([]string{
		"nsenter", "--mount=" + namespaces + "mnt", "--net=" + namespaces + "net", "--pid=" + namespaces + "pid_for_children",
		"chroot", filepath.Join(w.dir, "root"), "env", "--ignore-environment",
	}, wineEnv...)
}

// linux prepares a program of Wine's root.
func (w wine) linux(args ...string) *exec.Cmd {
	enter := w.enter()
	return exec.Command(enter[0], append(enter[1:], args...)...)
}

// windows prepares a Windows program, which runs in a folder such as C:\src.
func (w wine) windows(folder string, args ...string) *exec.Cmd {
	// Wine hands its standard error down to the service, which would keep a pipe open.
	const script = `cd "$0"; said=$(mktemp); wine "$@" 2>"$said"; status=$?; cat "$said" >&2; exit $status`
	return w.linux(append([]string{"sh", "-c", script, inRoot(folder)}, args...)...)
}

// shell prepares a script that works on a folder of drive C: with this computer's programs, such as git.
func (w wine) shell(folder, script string) *exec.Cmd {
	return exec.Command("nsenter", fmt.Sprintf("--mount=/proc/%d/ns/mnt", w.first.Process.Pid),
		"sh", "-ec", `mkdir -p "$0"; cd "$0"; `+script, filepath.Join(w.dir, "root", inRoot(folder)))
}

// inRoot is where Wine's root has a path of drive C:.
func inRoot(path string) string {
	return "/root/.wine/drive_c" + strings.ReplaceAll(strings.TrimPrefix(path, "C:"), `\`, "/")
}

// forWindows prepares a program that builds for Windows, with the flags of `make cross`, whose cache it shares.
func (w wine) forWindows(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, append(args, "-gcflags=github.com/anthropics/...=-N -l", "-gcflags=github.com/openai/...=-N -l")...)
	cmd.Dir, cmd.Env = rig.Repository(), append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0", "GOTMPDIR="+w.dir)
	return cmd
}
