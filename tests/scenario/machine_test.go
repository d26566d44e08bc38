package scenario

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

// machineScript is `podman machine` with no virtual machine in it: a start runs a real Podman service.
// That has the person's code folder under another name, as a machine on Windows has their drives.
const machineScript = `cd %[1]s
[ "$1" = machine ] || exec %[2]s "$@"
[ -e pid ] && running=true || running=false
case $2 in
list) [ -e m.json ] && echo '[{"Name": "m", "VMType": "qemu", "Running": '$running'}]' || echo '[]' ;;
inspect) echo '[{"ConfigDir": {"Path": "%[1]s"},
	"ConnectionInfo": {"PodmanSocket": {"Path": "%[1]s/m.sock"}}, "Resources": {"CPUs": 64, "Memory": 65536}}]' ;;
init) ln -s user/code inside
	echo '{"Mounts": [{"Source": "%[1]s/paddock", "Target": "%[1]s/paddock"},
		{"Source": "%[1]s/user/code", "Target": "%[1]s/inside"}]}' >m.json ;;
start) %[2]s system service --time=0 unix://%[1]s/m.sock >m.log 2>&1 & echo $! >pid
	until %[2]s --url unix://%[1]s/m.sock version >/dev/null 2>&1; do sleep 0.05; done ;;
stop) [ -e pid ] || exit 0; %[2]s kill --all; kill $(cat pid); rm -f pid m.sock ;;
esac`

func TestThePodmanMachineFollowsTheSandboxes(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	podman, err := exec.LookPath("podman")
	p.check(err)
	p.script("podman", fmt.Sprintf(machineScript, p.Dir, podman))
	machine := func(verb string) { p.hostShell(p.Dir, "podman machine "+verb) }
	t.Cleanup(func() { machine("stop") })
	folder := p.Path("user/code/app")
	p.hostShell(p.Dir, "mkdir -p user/code/app user/elsewhere && printf 'from the computer' >user/code/app/hello")
	// A tiny image, since an account's first container of an image copies all of it.
	p.hostShell(p.Dir, `mkdir -p tiny/etc tiny/run tiny/home; cp -L --parents /bin/sh /bin/cat $(ldd /bin/cat | grep -o '/[^ ]*') tiny
		tar -cC tiny . | podman import - localhost/base`)

	p.paddock("engine", "machine")
	p.fails(1, []string{"create", "box", "--image", "localhost/base"}, "no machine yet", "paddock setup --engine machine")
	// The machine is made as on macOS, which has no other Podman and needs no KVM.
	p.paddock("quit")
	linux := p.Env
	p.Env = append(slices.Clone(linux), "PADDOCK_PODMAN_MACHINE=1")
	_, checks := statuses(data[[]api.Check](p, "doctor", "--engine", "podman", "--fix", "--yes"))
	p.killService()
	p.Env = linux
	equal(t, "machine", checks["machine"].Status, api.OK)
	p.fails(1, []string{"create", "box", "elsewhere", "--image", "localhost/base"}, "cannot see", "as a copy")
	p.paddock("create", "box", folder, "--image", "localhost/base")
	p.fails(1, []string{"share", "box", "elsewhere", "--yes"}, "cannot see")
	contains(t, p.podman("inspect", "--format", "{{.Mounts}}", p.container("box")), strings.Replace(folder, "user/code", "inside", 1))

	p.paddock("engine", "auto")
	box := data[[]api.Sandbox](p, "ls")[0]
	equal(t, "its engine, whatever the default", box.Engine, "machine")
	equal(t, "the kernel of a machine that is only a script", box.Kernel, api.SharedKernel)

	// A reboot.
	p.killService()
	machine("stop")
	p.awaitState("box", api.Stopped)
	p.paddock("engine", "machine")
	p.offered("engine", "start-machine")
	p.paddock("engine", "auto")
	equal(t, "looking starts the machine", exists(p.Path("pid")), false)
	p.paddock("start", "box")
	equal(t, "the shared file", p.sh("box", "cat hello"), "from the computer")
	p.paddock("quit")
	equal(t, "Paddock's machine runs after Quit", exists(p.Path("pid")), false)

	machine("start")
	p.paddock("rm", "box")
	p.paddock("quit")
	equal(t, "the person's machine runs after Quit", exists(p.Path("pid")), true)
}
