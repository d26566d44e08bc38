package systems

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"

	"paddock/tests/rig"
)

// machineScript stands in for `podman machine`, whose image cannot be had offline. Its machine is a real VM, which runs throughout.
const machineScript = `#!/bin/sh
cd %[1]s
[ -e running ] && running=true || running=false
case "$1 $2" in
"--version ") echo podman version 5.4.2 ;;
"machine list") echo '[{"Name": "m", "VMType": "qemu", "Running": '$running'}]' ;;
"machine inspect") echo '[{"ConfigDir": {"Path": "%[1]s"}, "ConnectionInfo": {"PodmanSocket": {"Path": "%[1]s/m.sock"}},
	"Resources": {"CPUs": 1, "Memory": 3072}}]' ;;
"machine start") touch running ;;
"machine stop") rm running ;;
esac
`

// remembered is a share whose files the VM remembers for a day. Podman's second is over before an emulated command has begun.
const remembered = "remembered"

// laptop is a computer whose Podman is in a VM, which gets the user's home and the data folder over virtiofs.
type laptop struct {
	*rig.Computer
	vm      *vm
	project string
}

// command gives the program the id of the VM's user, in a namespace, as that id may be somebody's on this computer.
func (l laptop) command(program string, args ...string) *exec.Cmd {
	const id = 1000
	cmd := l.Command(context.Background(), program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER, Credential: &syscall.Credential{Uid: id, Gid: id}, GidMappingsEnableSetgroups: true,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: l.UID, Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: l.GID, Size: 1}},
	}
	return cmd
}

func (l laptop) paddock(args ...string) *exec.Cmd {
	return l.command("paddock", args...)
}

func (l laptop) shell(script string) *exec.Cmd {
	return l.command("sh", "-c", "mkdir -p "+l.project+" && cd "+l.project+" && "+script)
}

// newLaptop does what `podman machine` does on Linux: the VM's user has the id of the computer's,
// virtiofsd runs as that user and with the same flags, and SSH forwards the engine's socket.
func newLaptop(t *testing.T) laptop {
	t.Helper()
	disk, tools := debianDisk(t), trixie(t, "extract", "virtiofsd")
	computer, err := rig.NewComputer(true)
	must(t, err)
	l := laptop{Computer: computer, project: computer.Path("user/shop")}
	l.Env = append(l.Env, "PATH="+l.Path("bin")+":/usr/bin:/bin")
	t.Cleanup(func() { must(t, l.Close()) })
	shared := []string{l.Path("user"), l.Path("paddock/data"), l.Path(remembered)}
	for _, folder := range append(shared, l.Path("tools")) {
		must(t, os.MkdirAll(folder, 0o700))
	}
	output(t, exec.Command("tar", "-xf", tools, "-C", l.Path("tools"), "./usr/lib", "./usr/libexec"))
	must(t, os.WriteFile(l.Path("bin/podman"), fmt.Appendf(nil, machineScript, l.Dir), 0o755))
	must(t, os.WriteFile(l.Path("m.json"), fmt.Appendf(nil, `{"Mounts": [{"Source": %[1]q, "Target": %[1]q},
		{"Source": %[2]q, "Target": %[2]q}, {"Source": %[3]q, "Target": %[3]q}]}`, shared[0], shared[1], shared[2]), 0o600))
	must(t, l.Give(l.Dir))

	var devices []string
	for i, folder := range shared {
		devices = slices.Concat(devices, l.serve(t, fmt.Sprint("share", i), folder))
	}
	l.vm = boot(t, disk, devices...)
	for i, folder := range shared {
		l.vm.run("root", fmt.Sprintf("mkdir -p %[2]s; mount -t virtiofs share%[1]d %[2]s", i, folder))
	}
	l.vm.run("root", "loginctl enable-linger user")
	// Under emulation the service's start takes longer than Paddock waits for a machine that runs.
	l.vm.run("user", `systemd-run --user --quiet --property Delegate=yes podman system service --time=0
		until curl -sf --unix-socket /run/user/1000/podman/podman.sock http://vm/_ping; do sleep 1; done`)
	background(t, exec.Command("ssh", "-F", l.vm.sshConfig(), "-N", "-o", "ControlPath=none", "-o", "StreamLocalBindMask=0111",
		"-L", l.Path("m.sock")+":/run/user/1000/podman/podman.sock", "user@vm"), l.Path("m.sock"))
	t.Cleanup(func() {
		if t.Failed() {
			log, _ := os.ReadFile(l.Home().Log("service"))
			t.Logf("The service's log:\n%s", log)
		}
	})
	return l
}

// serve starts Debian 13's virtiofsd on its own libraries, and returns QEMU's arguments for it.
func (l laptop) serve(t *testing.T, tag, folder string) []string {
	t.Helper()
	libraries, socket := l.Path("tools/usr/lib/x86_64-linux-gnu"), l.Path(tag+".sock")
	cache := map[bool]string{true: "always", false: "auto"}[folder == l.Path(remembered)]
	background(t, l.command(libraries+"/ld-linux-x86-64.so.2", "--library-path", libraries,
		l.Path("tools/usr/libexec/virtiofsd"), "--sandbox", "none", "--seccomp=none", "--log-level", "error",
		"--cache", cache, "--socket-path", socket, "--shared-dir", folder), socket)
	return []string{"-chardev", "socket,id=" + tag + ",path=" + socket, "-device", "vhost-user-fs-pci,chardev=" + tag + ",tag=" + tag}
}

// background runs a program until the test ends, and waits for its socket.
func background(t *testing.T, cmd *exec.Cmd, socket string) {
	t.Helper()
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.Stderr, cmd.SysProcAttr.Pdeathsig = os.Stderr, syscall.SIGKILL
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()         // it was killed
	})
	eventually(t, socket, func() bool {
		_, err := os.Stat(socket)
		return err == nil
	})
}
