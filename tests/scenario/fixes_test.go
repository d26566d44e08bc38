package scenario

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"

	"paddock/backend/api"
)

// checks are doctor's, whatever its status.
func (p person) checks() map[string]api.Check {
	p.t.Helper()
	checks, err := p.client().Checks(context.Background(), "")
	p.check(err)
	_, byID := statuses(checks)
	return byID
}

func (p person) offered(check, remedy string) api.Remedy {
	p.t.Helper()
	got := p.checks()[check]
	if got.Remedy == nil || got.Remedy.ID != remedy {
		p.t.Fatalf("want the fix %s, got %+v, %+v", remedy, got, got.Remedy)
	}
	return *got.Remedy
}

// script puts a program first on the person's PATH.
func (p person) script(name, body string) {
	p.t.Helper()
	p.check(os.WriteFile(p.Path("bin/"+name), []byte("#!/bin/sh\n"+body+"\n"), 0o755))
	if path := "PATH=" + p.Path("bin"); !strings.HasPrefix(p.Env[len(p.Env)-1], path) {
		p.Env = append(slices.Clone(p.Env), path+":"+os.Getenv("PATH")+":/usr/sbin:/sbin")
	}
}

func TestPodmanIsInstalledAfterAYes(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	podman, err := exec.LookPath("podman")
	p.check(err)
	for _, name := range []string{"sh", "env", "ln", "sleep", "newuidmap", "newgidmap", "fuse-overlayfs"} {
		program, err := exec.LookPath(name)
		p.check(err)
		p.check(os.Symlink(program, p.Path("bin/"+name)))
	}
	p.script("apt-get", fmt.Sprintf(`[ $1 = install ] || exit 100; echo "Unpacking $3"; until [ -e %s ]; do sleep 0.05; done; ln -s %s %s`,
		p.Path("fetched"), podman, p.Path("bin")))
	p.script("sudo", `exec 2>&1; [ $1 != -n ] || { shift; exec "$@"; }`)
	p.Env = append(p.Env, "PATH="+p.Path("bin"))
	p.paddock("engine", "podman") // or a Docker of this machine's would do
	p.fails(1, []string{"setup"}, "Podman is not installed", "apt-get install -y podman", "doctor --fix install-podman")
	p.fails(1, []string{"doctor", "--fix", "install-podman"}, "--yes")
	p.fails(1, []string{"doctor", "--fix", "--yes", "rm -rf"}, "No check offers")

	cancelled := p.start(nil, "paddock", "setup", "--yes")
	eventually(t, "live output", func() bool { return strings.Contains(cancelled.stderr.String(), "Unpacking podman") })
	p.check(cancelled.Process.Signal(os.Interrupt))
	equal(t, "status", cancelled.status(), 1)
	p.await("the fix to be cancelled", func(s api.State) bool { return s.Remedy.State == api.JobCancelled })

	// Now sudo wants a password, which only a terminal can give.
	p.script("sudo", fmt.Sprintf(`[ $1 != -n ] || exit 1
		[ -e %[1]s ] || { echo Password:; read word </dev/tty; [ $word = made-up ] && : >%[1]s; } || exit 1
			exec "$@"`, p.Path("fetched")))
	p.fails(1, []string{"setup", "--yes"}, "sudo env DEBIAN_FRONTEND", "no terminal")
	cmd := p.Command(t.Context(), "paddock", "doctor", "--fix", "install-podman")
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	keys, err := pty.StartWithAttrs(cmd, nil, cmd.SysProcAttr)
	p.check(err)
	defer keys.Close()
	var screen transcript
	go io.Copy(&screen, keys) //nolint:errcheck // it ends with the terminal
	for _, turn := range [][2]string{{"[y/N]", "y\n"}, {"Password:", "made-up\n"}, {"Sandbox image", ""}} {
		eventually(t, turn[0], func() bool { return strings.Contains(screen.String(), turn[0]) })
		_, _ = keys.WriteString(turn[1]) // the next turn tells
	}
	if err := cmd.Wait(); err != nil {
		t.Errorf("%v\n%s", err, screen.String())
	}
}

func TestAnAccountWithoutSubordinateIDs(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("making an account needs the tests to run as root")
	}
	asRoot := func(script string) {
		if output, err := exec.Command("sh", "-ec", "PATH=$PATH:/usr/sbin; "+script).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
	}
	name := fmt.Sprint("paddock-bare-", os.Getpid())
	asRoot("useradd --no-create-home -K SUB_UID_COUNT=0 -K SUB_GID_COUNT=0 " + name)
	t.Cleanup(func() { asRoot("userdel --force " + name) })
	p := newcomer(t)
	account, err := user.Lookup(name)
	p.check(err)
	p.UID, _ = strconv.Atoi(account.Uid)
	p.GID, _ = strconv.Atoi(account.Gid)
	p.check(p.Give(p.Dir))
	p.script("sudo", "exit 1")

	remedy := p.offered("subids", "add-subids")
	equal(t, "asks", remedy.Asks, api.AsksTerminal)
	asRoot(strings.ReplaceAll(remedy.Command, "sudo ", ""))
	_, checks := statuses(data[[]api.Check](p, "doctor", "--fix", "--yes"))
	equal(t, "engine", checks["engine"].Status, api.OK)
	equal(t, "what is said of ids", checks["subids"].Detail, "")
}

func TestVFSIsSwitchedWithoutLosingImages(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	conf := p.Path("storage.conf")
	content, err := os.ReadFile(conf)
	p.check(err)
	slow := strings.NewReplacer(`"overlay"`, `"vfs"`, p.Path("storage"), p.Path("storage/slow")).Replace(string(content))
	p.check(os.WriteFile(conf, []byte("# mine\n"+slow), 0o644))
	p.hostShell(p.Path("user"), "tar -cf one.tar .config && podman import one.tar localhost/mine")

	_, checks := statuses(data[[]api.Check](p, "doctor", "--fix", "--yes"))
	contains(t, checks["storage"].Remedy.Caution, "images that it has now (1)")
	_, checks = statuses(data[[]api.Check](p, "doctor", "--fix", "--yes", "use-overlay"))
	equal(t, "what is said of storage", checks["storage"].Detail, "")
	equal(t, "driver", p.podman("info", "--format", "{{.Store.GraphDriverName}}"), "overlay")
	p.paddock("quit")
	p.check(os.Rename(conf+".before-paddock", conf))
	contains(t, p.podman("images"), "localhost/mine")
}

func TestTheReportHoldsNoSecret(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	secrets := []string{"stored-made-up-key", "proxy-made-up-word", "env-made-up-value"}
	p.Env = append(slices.Clone(p.Env), "ftp_proxy=http://me:"+secrets[1]+"@127.0.0.1:1")
	_, err := p.Feed(strings.NewReader(secrets[0]), "paddock", "secret", "set", "one", "--env", "ONE", "--host", "127.0.0.1:1")
	p.check(err)
	name := p.create("--isolation", "host", "--env", "PLAIN="+secrets[2])
	web, err := p.client().WebAccess(context.Background())
	p.check(err)
	secrets = append(secrets, web.Token)
	log, err := os.OpenFile(filepath.Join(p.Home().State, "service.log"), os.O_APPEND|os.O_WRONLY, 0)
	p.check(err)
	fmt.Fprintln(log, "an error quoted", secrets, "in", p.Path("user/code"))
	p.check(log.Close())

	report := p.paddock("doctor", "--report")
	contains(t, report, "ok    engine", "storage driver overlay", name+": running",
		"an error quoted [[removed] [removed] [removed] [removed]] in ~/code")
	for _, secret := range secrets {
		equal(t, secret+" is in the report", strings.Contains(report, secret), false)
	}
}
