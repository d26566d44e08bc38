package systems

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

var hold = flag.Bool("hold", false, "keep a VM running after a failure, until it is powered off")

// ownClock makes a VM's clock count its instructions, so that the time-outs of a Paddock inside hold however slow the emulation is.
var ownClock = []string{"-icount", "shift=0,sleep=on"}

// vm is a computer under QEMU, with one core. Nothing leaves it, and its SSH server is on the loopback.
type vm struct {
	t *testing.T
	// dir holds its overlay of the disk, its console's output, and sshConfig.
	dir  string
	port int
	// key opens every account.
	key   string
	ended chan struct{}
}

// boot starts a VM on an overlay of the Debian disk, and waits for its SSH server. The arguments are added to QEMU's.
// Its memory is shared, as virtiofs needs.
func boot(t *testing.T, disk string, qemu ...string) *vm {
	t.Helper()
	// A busy computer starves the VM for longer than its clocks expect.
	const kernel = "console=ttyS0 no_timer_check tsc=reliable systemd.getty_auto=no systemd.ssh_auto=no"
	return emulate(t, disk, "x86_64", kernel, slices.Concat([]string{
		"-machine", "q35,memory-backend=memory", "-cpu", "max", "-object", "memory-backend-memfd,id=memory,size=3G,share=on",
	}, qemu))
}

// emulate is boot for any processor and board. Debian's kernels need no initrd for an NVMe disk.
func emulate(t *testing.T, disk, processor, kernel string, board []string) *vm {
	t.Helper()
	dir, err := os.MkdirTemp("/var/tmp", "pdk-vm")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	v := &vm{t: t, dir: dir, port: freePort(t), key: disk + "/key", ended: make(chan struct{})}
	must(t, os.WriteFile(v.sshConfig(), fmt.Appendf(nil, "HostName 127.0.0.1\nPort %d\nIdentityFile %q\nIdentitiesOnly yes\nBatchMode yes\n"+
		"StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\nConnectTimeout 60\nKexAlgorithms curve25519-sha256\n"+
		"ControlMaster auto\nControlPath %s/%%r\nControlPersist yes\n", v.port, v.key, dir), 0o600))
	output(t, exec.Command("qemu-img", "create", "-q", "-f", "qcow2", "-F", "raw", "-b", disk+"/disk", dir+"/overlay"))

	// KVM is left alone, since it cannot boot a kernel on every computer that has it.
	cmd := exec.Command("qemu-system-"+processor, slices.Concat([]string{
		"-accel", "tcg", "-m", "3G", "-nodefaults", "-display", "none", "-device", "virtio-rng-pci",
		"-kernel", disk + "/kernel", "-serial", "file:" + dir + "/console", "-drive", "if=none,id=disk,cache=unsafe,file=" + dir + "/overlay",
		"-device", "nvme,serial=disk,drive=disk", "-append", "root=/dev/nvme0n1 rootwait rw quiet mitigations=off nowatchdog " + kernel,
		"-nic", fmt.Sprintf("user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:%d-:22", v.port),
	}, board)...)
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(t, cmd.Start())
	go func() {
		defer close(v.ended)
		_ = cmd.Wait() // it is killed
	}()
	t.Cleanup(func() {
		if t.Failed() && *hold {
			t.Logf("To look: ssh -F %s user@vm. To go on: ssh -F %[1]s root@vm poweroff", v.sshConfig())
			<-v.ended
		}
		_ = cmd.Process.Kill() // it may have ended
		<-v.ended
	})
	v.awaitBoot("")
	return v
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

const bootID = "cat /proc/sys/kernel/random/boot_id"

// awaitBoot waits until a boot other than that one lets people log in.
func (v *vm) awaitBoot(earlier string) {
	v.t.Helper()
	eventually(v.t, "the VM to boot", func() bool {
		select {
		case <-v.ended:
			console, _ := os.ReadFile(v.dir + "/console")
			v.t.Fatalf("QEMU ended:\n%s", console)
		default:
		}
		id, err := v.command("root", "systemctl is-system-running --wait >/dev/null; "+bootID).Output()
		return err == nil && strings.TrimSpace(string(id)) != earlier
	})
}

// reboot restarts the computer, as its user would.
func (v *vm) reboot() {
	v.t.Helper()
	earlier := v.run("root", bootID)
	_ = v.command("root", "systemctl reboot").Run() // the connection may end first
	v.awaitBoot(earlier)
}

// logOut ends the account's login. Its next script begins another.
func (v *vm) logOut(account string) {
	v.t.Helper()
	output(v.t, exec.Command("ssh", "-F", v.sshConfig(), "-O", "exit", account+"@vm"))
}

// sshConfig is for `ssh -F`, with which any host name means the VM.
func (v *vm) sshConfig() string { return filepath.Join(v.dir, "ssh") }

// command prepares a script for an account. All of an account's scripts run in one login.
func (v *vm) command(account, script string) *exec.Cmd {
	return exec.Command("ssh", "-F", v.sshConfig(), account+"@vm", script)
}

// run runs a script that must succeed, and returns what it prints.
func (v *vm) run(account, script string) string {
	v.t.Helper()
	return output(v.t, v.command(account, "set -e; "+script))
}

// put copies a file into the VM, as root's.
func (v *vm) put(file, path string) {
	v.t.Helper()
	content, err := os.Open(file)
	must(v.t, err)
	defer content.Close()
	cmd := v.command("root", "cat >"+quote(path))
	cmd.Stdin = content
	output(v.t, cmd)
}

// quote makes words of arguments, for sh.
func quote(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

// in is the VM for a subtest.
func (v *vm) in(t *testing.T) *vm {
	same := *v
	same.t = t
	return &same
}
