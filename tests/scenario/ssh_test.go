package scenario

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/crypto/ssh"
	"golang.org/x/net/proxy"

	"paddock/backend/api"
)

// sshUser has Paddock's lines above settings that ask for all that must not be forwarded.
type sshUser struct {
	person
	config string
}

func (p person) withSSH() sshUser {
	config := filepath.Join(p.folder("ssh"), "config")
	p.check(os.WriteFile(config, []byte(p.paddock("ssh-config")+"\nHost *\n  ForwardAgent yes\n  ForwardX11 yes\n"+
		"  RemoteForward 4999 "+config+".sock\n  ExitOnForwardFailure yes\n  SendEnv *\n  BatchMode yes\n"), 0o644))
	return sshUser{p, config}
}

func (u sshUser) begin(input io.Reader, program string, args ...string) *running {
	return u.start(input, program, append([]string{"-F", u.config}, args...)...)
}

func (u sshUser) run(input, program string, args ...string) string {
	u.t.Helper()
	output, err := u.Feed(strings.NewReader(input), program, append([]string{"-F", u.config}, args...)...)
	u.check(err)
	return strings.TrimSpace(output)
}

// copiesBothWays leaves the file in that folder of the sandbox.
func (u sshUser) copiesBothWays(host, inside string) {
	u.t.Helper()
	sent, content := filepath.Join(u.folder("scp"), "sent.bin"), make([]byte, 3<<20)
	_, _ = rand.Read(content)
	u.check(os.WriteFile(sent, content, 0o755))
	u.run("", "scp", "-p", sent, host+":"+inside)
	u.run("", "scp", host+":"+filepath.Join(inside, "sent.bin"), sent+".back")
	back, err := os.ReadFile(sent + ".back")
	u.check(err)
	equal(u.t, "the file came back whole", bytes.Equal(back, content), true)
}

func TestSSHIntoASandbox(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.folder("shop")
	p.hostShell(folder, "git init -q")
	p.hostShell(folder, "echo STRIPE_KEY=sk_live_madeupmadeupmadeupmadeup > .env; echo private > hidden.txt; echo mine > notes")
	name := p.create(folder, "--env", "COLOUR=green", "--hide", "hidden.txt")
	u, host := p.withSSH(), name+".paddock"
	p.paddock("stop", name)

	const variables = `echo "$COLOUR $HTTPS_PROXY $NODE_EXTRA_CA_CERTS $(id -u) [$SSH_AUTH_SOCK$DISPLAY$COMPUTER_SECRET]"`
	got := u.run("", "ssh", host, variables)
	equal(t, "the variables, in a sandbox that ssh started", got, p.sh(name, variables))
	contains(t, got, "green http", "[]")
	equal(t, "a script on standard input", u.run("pwd; echo $SHELL", "ssh", "-T", host), "/home/agent\n/bin/bash")
	failed := u.begin(nil, "ssh", host, "echo out; echo err >&2; exit 7")
	equal(t, "the status", failed.status(), 7)
	equal(t, "the output", failed.stdout.String(), "out\n")
	contains(t, failed.stderr.String(), "err\n", "remote port forwarding failed")
	missing := u.begin(nil, "ssh", "nobody.paddock")
	equal(t, "the status for no sandbox", missing.status(), 255)
	contains(t, missing.stderr.String(), `no sandbox named "nobody"`)
	equal(t, "paddock ssh, with words", p.paddock("ssh", name, "--", "printf", "%s|", "a  b", "$HOME"), "a  b|$HOME|")
	p.fails(3, []string{"ssh", name, "--", "cat notes >&2; exit 3"}, "mine")

	u.copiesBothWays(host, folder)
	here := p.folder("got")
	p.hostShell(here, "mkdir -p tree/deep; echo leaf > tree/deep/file")
	u.run("", "scp", "-r", here+"/tree", host+":~/copied")
	contains(t, u.run("ls -l copied\nget -r copied "+here+"/back", "sftp", "-b-", host), "drwxr-xr-x", " deep")
	equal(t, "a folder, there and back", p.hostShell(here, "cat back/deep/file"), "leaf")
	u.run("lcd "+here+"\ncd "+folder+"\nget .env\n-get hidden.txt\nln -s sent.bin link\nrm notes\n-put .env /etc/planted", "sftp", "-b-", host)
	equal(t, "what SFTP sees", p.hostShell(here, "cat .env; cat hidden.txt 2>/dev/null; true"), p.sh(name, "cat .env"))
	equal(t, "the key stays out", strings.Contains(p.hostShell(here, "cat .env"), "madeupmadeup"), false)
	equal(t, "what SFTP made", p.sh(name, "readlink link; stat -c %a sent.bin; ls /etc | grep planted; true"), "sent.bin\n755")
	contains(t, p.paddock("changes", name), "sent.bin", "notes")
	p.paddock("undo", name, "--yes")
	equal(t, "what SFTP deleted, after an undo", p.hostShell(folder, "cat notes"), "mine")

	u.usesATerminal(host, folder)
	u.forwards(host)
	u.signalsAndHangsUp(name)

	open := u.begin(nil, "ssh", host, "echo in; sleep 600")
	eventually(t, "the login", func() bool { return open.stdout.String() == "in\n" })
	p.paddock("stop", name)
	equal(t, "ssh fails with its sandbox", open.status() != 0, true)

	hook := filepath.Join(folder, ".git/hooks/pre-commit")
	p.hostShell(here, "echo true > hook; chmod +x hook")
	u.begin(nil, "scp", here+"/hook", host+":"+hook).status() // the guard may take it from under scp
	p.awaitApproval(name)
	eventually(t, "the hook of the first use to be set aside", func() bool { return !exists(hook) })
}

func (u sshUser) usesATerminal(host, folder string) {
	cmd := u.Command(u.t.Context(), "ssh", "-F", u.config, host)
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	keys, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: 120, Rows: 40}, cmd.SysProcAttr)
	u.check(err)
	defer keys.Close()
	s := &screen{p: u.person, keys: keys}
	go keys.WriteTo(&s.output) //nolint:errcheck // it ends with ssh
	s.press("echo size $(stty size) in $PWD\n")
	s.shows("size 40 120 in " + folder)
	s.resize(90, 30)
	s.press(`until [ "$(stty size)" = "30 90" ]; do sleep 0.1; done; sh -c 'echo resized $((6*7)); exec sleep 600'` + "\n")
	s.shows("resized 42")
	s.press("\x03exit\n")
	_ = cmd.Wait()
	equal(u.t, "the status after Ctrl-C", cmd.ProcessState.ExitCode(), 128+int(syscall.SIGINT))
}

// forwards reaches servers that answer only once their input has ended.
func (u sshUser) forwards(host string) {
	const servers = `node -e 'for (const at of [4711, "/tmp/editor.sock"]) require("net").createServer({allowHalfOpen: true}, (c) => {
		let n = 0; c.on("data", (d) => n += d.length).on("end", () => c.end("got " + n))}).listen(at, () => console.log("up"))'`
	port, socket, socks := u.config+".p", u.config+".s", fmt.Sprint("127.0.0.1:", freePort(u.t))
	tunnel := u.begin(nil, "ssh", "-L", port+":localhost:4711", "-L", socket+":/tmp/editor.sock", "-D", socks, host, servers)
	eventually(u.t, "the servers", func() bool { return tunnel.stdout.String() == "up\nup\n" })
	dynamic, err := proxy.SOCKS5("tcp", socks, nil, nil)
	u.check(err)
	ask := func(conn net.Conn, err error) string {
		u.check(err)
		defer conn.Close()
		_, err = conn.Write(make([]byte, 3<<20))
		u.check(errors.Join(err, conn.(interface{ CloseWrite() error }).CloseWrite()))
		answer, err := io.ReadAll(conn)
		u.check(err)
		return string(answer)
	}
	equal(u.t, "through a port", ask(net.Dial("unix", port)), "got 3145728")
	equal(u.t, "through a socket", ask(net.Dial("unix", socket)), "got 3145728")
	equal(u.t, "through SOCKS", ask(dynamic.Dial("tcp", "127.0.0.1:4711")), "got 3145728")
	closed := u.begin(nil, "ssh", "-W", "127.0.0.1:4712", host)
	equal(u.t, "the status for a closed port", closed.status(), 255)
	contains(u.t, closed.stderr.String(), "connection refused")
}

// signalsAndHangsUp uses Go's client, since OpenSSH's sends no signals.
func (u sshUser) signalsAndHangsUp(name string) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	u.check(err)
	ours, theirs := os.NewFile(uintptr(ends[0]), ""), os.NewFile(uintptr(ends[1]), "")
	cmd := u.Command(u.t.Context(), "paddock", "ssh-proxy", name+".paddock")
	cmd.Stdin, cmd.Stdout = theirs, theirs
	conn, err := net.FileConn(ours)
	u.check(errors.Join(err, cmd.Start(), ours.Close(), theirs.Close()))
	secured, channels, requests, err := ssh.NewClientConn(conn, "", &ssh.ClientConfig{HostKeyCallback: ssh.InsecureIgnoreHostKey()})
	u.check(err)
	client := ssh.NewClient(secured, channels, requests)
	start := func(command string) *ssh.Session {
		session, err := client.NewSession()
		u.check(err)
		for _, request := range []string{"auth-agent-req@openssh.com", "x11-req"} {
			granted, _ := session.SendRequest(request, true, nil)
			equal(u.t, request+" is granted", granted, false)
		}
		var output transcript
		session.Stdout = &output
		u.check(session.Start(command))
		eventually(u.t, command, func() bool { return output.String() != "" })
		return session
	}
	signalled := start("echo in; exec sleep 600")
	u.check(signalled.Signal(ssh.SIGTERM))
	exit, _ := errors.AsType[*ssh.ExitError](signalled.Wait())
	equal(u.t, "the status after a signal", exit.ExitStatus(), 128+int(syscall.SIGTERM))

	start("sleep 600 >/dev/null 2>&1 & echo $! > /tmp/behind; echo $$ > /tmp/front; echo in; exec sleep 600")
	client.Close()
	u.check(cmd.Wait())
	equal(u.t, "what outlives a connection",
		u.sh(name, "while [ -d /proc/$(cat /tmp/front) ]; do sleep 0.1; done; cat /proc/$(cat /tmp/behind)/comm"), "sleep")
}

func TestSSHWithHostIsolation(t *testing.T) {
	t.Parallel()
	p := withoutEngine(t)
	folder := p.folder("plain")
	name := p.create(folder, "--isolation", "host")
	p.withSSH().copiesBothWays(name+".paddock", folder)
	equal(t, "the folder", p.paddock("ssh", name, "--", "ls"), "sent.bin")
}

func TestAnEditorOpensARemoteSandbox(t *testing.T) {
	t.Parallel()
	p := paired(t)
	name, user, bin := p.create(), p.Path("user"), p.folder("bin")
	p.check(os.WriteFile(filepath.Join(bin, "code"), []byte("#!/bin/sh\necho \"$*\" > ~/opened\n"), 0o755))
	p.Env = append(slices.Clip(p.Env), "PATH="+bin+":/usr/bin:/bin")
	p.hostShell(user, "mkdir -p .ssh; printf 'Host *\\n  BatchMode yes\\n' > dotfile; ln -s ../dotfile .ssh/config")

	p.fails(1, []string{"open", name}, "Include", "--yes")
	equal(t, "the editor started unasked", exists(filepath.Join(user, "opened")), false)
	p.paddock("open", name, "--yes")
	host := name + "." + remoteName + ".paddock"
	contains(t, p.paddock("open", name, "--editor", "code"), host, "VS Code")
	equal(t, "its arguments", p.hostShell(user, "cat opened"), "--folder-uri vscode-remote://ssh-remote+"+host+p.sandbox(name).Workdir)
	equal(t, "the user's own lines", p.hostShell(user, "tail -n +2 dotfile"), "Host *\n  BatchMode yes")

	u := sshUser{p.local, filepath.Join(user, ".ssh/config")}
	p.paddock("stop", name)
	u.copiesBothWays(host, "")
	equal(t, "its state", p.sandbox(name).State, api.Running)
	equal(t, "by its name alone", u.run("", "ssh", name+".paddock", "ls ~/sent.bin"), "/home/agent/sent.bin")
	u.forwards(host)
}
