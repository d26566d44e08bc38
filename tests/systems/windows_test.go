package systems

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/tests/rig"
)

const (
	installed = `C:\users\root\AppData\Local\Programs\Paddock`
	listing   = `HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Paddock`
	shortcut  = "'users/root/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Paddock.lnk'"
)

func TestWindowsUnits(t *testing.T) {
	w := startWine(t, "--net")
	runner := filepath.Join(w.dir, "run-test")
	must(t, os.WriteFile(runner, []byte("#!/bin/sh\nexec "+strings.Join(w.enter(), " ")+` env --chdir "$PWD" wine "$@"`), 0o755))
	report, err := w.forWindows("build/unit-tests.sh", "-exec", runner, "-timeout", "5m").CombinedOutput()
	t.Logf("%s", report)
	must(t, err)
}

// windowsUser has installed Paddock, and works in a folder with a sandbox on a Linux server.
type windowsUser struct {
	wine
	folder string
}

func (u windowsUser) local(args ...string) *exec.Cmd {
	return u.windows(`C:\`, append([]string{installed + `\paddock.exe`}, args...)...)
}

func (u windowsUser) paddock(args ...string) *exec.Cmd {
	return u.local(append([]string{"--remote", "tower"}, args...)...)
}

func (u windowsUser) shell(script string) *exec.Cmd { return u.wine.shell(u.folder, script) }

func TestWindowsPrograms(t *testing.T) {
	u := windowsUser{startWine(t), `C:\Users\Ann Lée\my shop`}
	onDisk := func(script string) string { return output(t, u.wine.shell(`C:\`, script)) }
	programs := func() string {
		return onDisk("echo $(LC_ALL=C ls '" + filepath.Join(u.dir, "root", inRoot(installed)) + "' 2>/dev/null)")
	}
	setup := u.buildInstaller(t)

	output(t, u.windows(`C:\`, setup, "/S"))
	equal(t, "installed", programs(), "paddock-desktop.exe paddock-service.exe paddock-tray.exe paddock.exe uninstall.exe")
	onDisk("test -f " + shortcut)
	output(t, u.windows(`C:\`, "reg", "query", listing, "/v", "UninstallString"))
	equal(t, "the first call, which starts the service", output(t, u.local("ls", "--json")), "[]")
	output(t, u.local("remote", "add", "tower", startServer(t)))

	j := job{system: u, t: t, folder: u.folder, copied: true}
	j.check()
	j.outside(`printf '#!/bin/sh\necho ran\n' >run.sh; chmod +x run.sh`) // of which only git's index tells Windows
	j.create()
	equal(t, "the folder inside, and its script", j.inside("pwd; ./run.sh"), "/mnt/c/Users/Ann Lée/my shop\nran")
	j.caps()
	j.command()
	j.hiddenFiles()
	j.privateFolder()
	j.undo()
	undoAnApply(j)
	typeCtrlZ(j)

	output(t, u.windows(`C:\`, setup, "/S"))
	equal(t, "a command after an upgrade under the running service", j.inside("cat notes"), "first")
	j.remove()
	shareFromTheNetwork(t, u)

	output(t, u.windows(`C:\`, installed+`\uninstall.exe`, "/S"))
	eventually(t, "the uninstaller", func() bool { return u.windows(`C:\`, "reg", "query", listing).Run() != nil })
	equal(t, "left by the uninstaller", programs(), "")
	onDisk("test ! -e " + shortcut + "; grep -rq --include remotes.json tower users/root/AppData")
}

// buildInstaller is `make package-windows` without its resources, its programs for servers, and the minutes of optimising.
func (w wine) buildInstaller(t *testing.T) (setup string) {
	programs, setup := filepath.Join(w.dir, "programs"), filepath.Join(w.dir, "paddock-setup.exe")
	output(t, w.forWindows("build/cli.sh", programs+"/paddock.exe", "-tags", rig.Tags, "-ldflags", "-s -w"))
	for name, source := range map[string]string{"desktop": ".", "tray": "./app/tray"} {
		build := w.forWindows("go", "build", "-tags", rig.Tags, "-ldflags", "-s -w -H windowsgui", "-o", programs+"/paddock-"+name+".exe")
		build.Args = append(build.Args, source)
		output(t, build)
	}
	output(t, w.linux("makensis", "-V2", "-WX", "-DRELEASE=0.0.1", "-DNUMBER=0.0.1", "-DPROGRAMS="+programs, "-DOUTPUT="+setup,
		filepath.Join(rig.Repository(), "build/windows/installer.nsi")))
	return setup
}

// startServer returns the pairing URL of a server on the loopback.
func startServer(t *testing.T) string {
	server, err := rig.NewComputer(false)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	must(t, server.ImportFixture(store.DefaultBaseImage))
	address, err := server.Listen()
	must(t, err)
	url, err := server.Output("paddock", "pair", "--address", address)
	must(t, err)
	return strings.TrimSpace(url)
}

func undoAnApply(j job) {
	j.inside("echo second >notes; echo 'echo again' >>run.sh; mkdir -p new/deep; echo new >new/deep/file; rm package.json")
	const look = "echo $(cat notes new/deep/file package.json 2>/dev/null)"
	applied := data[api.Applied](j, "apply", sandbox, "--yes")
	equal(j.t, "after the apply", j.outside(look), "second new")
	j.do("send", sandbox)
	equal(j.t, "the script, after it went both ways", j.inside("./run.sh"), "ran\nagain")
	j.do("undo", sandbox, "--since", applied.Before, "--yes")
	equal(j.t, "after its undo", j.outside(look), "first {}")
	j.inside("echo first >notes")
}

// typeCtrlZ uses Wine's console, which it lays over a terminal.
func typeCtrlZ(j job) {
	cmd := j.paddock("exec", "-it", sandbox, "--", "sh", "-c", "stty raw -echo; echo ready; head -c 3 | od -An -tx1 | tr -d ' '")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	must(j.t, err)
	defer terminal.Close()
	var screen bytes.Buffer
	await := func(text string) {
		for !strings.Contains(screen.String(), text) {
			if _, err := io.CopyN(&screen, terminal, 1); err != nil {
				j.t.Fatalf("%q is missing from %q: %v", text, screen.String(), errors.Join(err, cmd.Wait()))
			}
		}
	}
	await("ready")
	_, err = terminal.WriteString("a\x1ab")
	must(j.t, err)
	await("611a62")
	must(j.t, cmd.Wait())
}

// shareFromTheNetwork uses Wine's way to have a UNC path: a symlink to a folder.
func shareFromTheNetwork(t *testing.T, u windowsUser) {
	output(t, u.wine.shell(`C:\ubuntu\home\ann\app`, "echo first >notes"))
	output(t, u.linux("sh", "-ec", "cd ~/.wine/dosdevices; mkdir -p unc/wsl.localhost; ln -s ~/.wine/drive_c/ubuntu unc/wsl.localhost/Ubuntu"))
	u.folder = `C:\ubuntu\home\ann\app`
	j := job{system: u, t: t, copied: true}
	j.do("create", sandbox, `\\wsl.localhost\Ubuntu\home\ann\app`, "--no-toolchains")
	equal(t, "a network folder inside", j.inside("pwd"), "/mnt/unc/wsl.localhost/Ubuntu/home/ann/app")
	j.command()
	j.do("rm", "--force", sandbox)
}
