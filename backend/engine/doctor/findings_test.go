package doctor

import (
	"errors"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
)

var noPodman = outcome{own: true, failure: machine.ErrNoPodman}

func failing(message string) outcome {
	s := healthy()
	s.failure = api.Errorf(api.CodeUnavailable, "Podman could not start a container: %s.", message)
	return s
}

func TestAHealthyComputerHasSixChecks(t *testing.T) {
	c, _ := computerWith("linux", nil, "podman")
	if got := c.examine(t.Context(), healthy()); len(got) != 6 {
		t.Errorf("got %d", len(got))
	}
}

func TestEachSystemInstallsWithItsOwnPackageManager(t *testing.T) {
	for release, want := range map[string]string{
		"ID=linuxmint\nID_LIKE=\"ubuntu debian\"": "sudo apt-get update || true\n" +
			"sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y podman runc catatonit uidmap",
		"ID=\"rocky\"\r\nID_LIKE=\"rhel centos fedora\"":          "sudo dnf install -y podman",
		"VERSION_ID=alpine\nID=manjaro\nID_LIKE=arch":             "sudo pacman -S --needed --noconfirm podman",
		"ID=\"opensuse-tumbleweed\"\nID_LIKE=\"opensuse suse\"\n": "sudo zypper --non-interactive install --no-force-resolution podman",
		"ID=alpine": "sudo apk add --update-cache podman",
	} {
		c, _ := computerWith("linux", map[string]string{"/etc/os-release": release}, "apt-get", "dnf", "pacman", "zypper", "apk", "sudo")
		expect(t, check(t, c, noPodman, "engine"), api.Fail, "install-podman", want)
	}
	c, _ := computerWith("linux", nil, "brew")
	expect(t, check(t, c, noPodman, "engine"), api.Fail, "", "podman.io")
	c, _ = computerWith("linux", nil, "dnf")
	expect(t, check(t, c, outcome{failure: api.Errorf(api.CodeNoEngine, "Nothing answers at that socket.")}, "engine"), api.Fail, "")
}

func TestTheWayToRoot(t *testing.T) {
	for name, c := range map[string]struct {
		uid      int
		password bool
		display  string
		want     api.Asks
	}{
		"root": {0, true, "", ""}, "sudo": {1000, false, ":0", ""},
		"a desktop": {1000, true, ":0", api.AsksPassword}, "a server": {1000, true, "", api.AsksTerminal},
	} {
		computer, runner := computerWith("linux", map[string]string{"DISPLAY": c.display}, "dnf", "pkexec", "sudo")
		if computer.UID = c.uid; c.password {
			runner.Programs["sudo"] = func(command.Command) (string, error) { return "", errors.New("sudo: a password is required") }
		}
		got := check(t, computer, noPodman, "engine").Remedy
		if got.Asks != c.want || strings.HasPrefix(got.Command, "dnf install -y podman") != (c.uid == 0) ||
			runner.Count("dnf")+runner.Count("pkexec") > 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSubordinateIDs(t *testing.T) {
	s := failing("OCI runtime error")
	s.setup.OneID = true
	files := map[string]string{
		"/etc/passwd": "me:x:1000:1000::/:/bin/sh\n", "/etc/subuid": "b:300000:65536\r\nmeg:100000:65536", "/etc/subgid": "1000:100000:65536\n",
	}
	c, runner := computerWith("linux", files, "podman", "newuidmap", "usermod", "sudo", "apt-get")
	expect(t, check(t, c, s, "subids"), api.Fail, "add-subids", "sudo usermod --add-subuids 365536-431071 me\n# Restart",
		"podman system migrate", "stops any containers")
	expect(t, check(t, c, s, "engine"), api.Fail, "", `See "User ids"`)
	delete(files, "/etc/passwd")
	expect(t, check(t, c, s, "subids"), api.Fail, "add-subids", `printf "\n%s\n" "$0" >>/etc/subuid' me:365536:65536`)
	files["/etc/nsswitch.conf"] = "passwd: files sss\nsubid: sss\n"
	expect(t, check(t, c, s, "subids"), api.Fail, "", "administrator")
	files["/etc/subuid"] = "me:100000:65536\n"
	expect(t, check(t, c, s, "subids"), api.Fail, "use-subids")
	delete(runner.Programs, "newuidmap")
	expect(t, check(t, c, s, "subids"), api.Fail, "install-newuidmap", "install -y uidmap")
	s.own = false
	expect(t, check(t, c, s, "subids"), api.Fail, "", "restart the engine")
}

func TestDelegation(t *testing.T) {
	s, files := healthy(), map[string]string{}
	s.caps.Status, s.setup.Controllers = api.Warn, []string{"memory", "pids"}
	c, _ := computerWith("linux", files, "podman", "systemctl", "sudo")
	expect(t, check(t, c, s, "limits"), api.Warn, "delegate-cgroups",
		"account: cpu.", "Delegate=cpu", "sudo systemctl daemon-reload", "log in again")
	files[delegateFile] = "[Service]"
	expect(t, check(t, c, s, "limits"), api.Warn, "", "next login")
	s.setup.CgroupManager = "cgroupfs"
	expect(t, check(t, c, s, "limits"), api.Warn, "keep-session", "enable-linger me")
	s.setup.Cgroups = "v1"
	expect(t, check(t, c, s, "limits"), api.Warn, "")
}

func TestOverlayIsOfferedOnlyWhileItHidesNoWork(t *testing.T) {
	s := healthy()
	s.setup.Driver, s.setup.Images = "vfs", 3
	c, _ := computerWith("linux", nil, "podman")
	expect(t, check(t, c, s, "storage"), api.Warn, "use-overlay", `graphroot = "/home/me/storage-overlay"`,
		"runroot = ", "images that it has now (3)", "Nothing is deleted")
	s.setup.Volumes = 1
	expect(t, check(t, c, s, "storage"), api.Warn, "", "volumes: 1")
}

func TestSELinux(t *testing.T) {
	c, _ := computerWith("linux", map[string]string{"/sys/fs/selinux/enforce": "1"}, "podman", "sudo")
	s := failing("exec /.paddock/guest: Permission denied")
	expect(t, check(t, c, s, "selinux"), "", "")
	s.setup.SELinux = true
	expect(t, check(t, c, s, "selinux"), api.Fail, "restore-labels", "sudo restorecon -R /home/me/storage")
	s.failure = nil
	expect(t, check(t, c, s, "selinux"), api.OK, "", "keep their labels")
}

func TestWhatKeepsAContainerFromStarting(t *testing.T) {
	c, runner := computerWith("linux", map[string]string{"HOME": "/home/me"}, "podman", "crun", "dnf", "newuidmap")
	hybrid := failing("crun: cgroups in hybrid mode not supported, drop all controllers from cgroupv2: OCI runtime error")
	expect(t, check(t, c, hybrid, "runtime"), api.Fail, "install-runc", "crun is missing, or cannot")
	expect(t, check(t, c, failing("something new"), "engine"), api.Fail, "restart-podman")
	absent := outcome{own: true, failure: api.Errorf(api.CodeNoEngine, `default OCI runtime "crun" not found: invalid argument`)}
	expect(t, check(t, c, absent, "runtime"), api.Fail, "install-runc")
	runner.Programs["runc"] = runner.Programs["crun"]
	expect(t, check(t, c, absent, "runtime"), api.Fail, "use-runc", "/home/me/.config/containers/containers.conf")
	c.UID, runner.Programs["podman"] = 0, func(command.Command) (string, error) { return "podman version 3.4.4\n", nil }
	tooOld := outcome{own: true, failure: api.Errorf(api.CodeNoEngine, "It is not Podman 4.")}
	expect(t, check(t, c, tooOld, "engine"), api.Fail, "", "3.4.4 is too old")
}

func TestSettingsAreEditedInPlace(t *testing.T) {
	for before, want := range map[string]string{
		"": "[engine]\nruntime = \"runc\"\n",
		"\ufeff# mine\r\n[engine] # too\r\n#runtime = \"x\"\r\n  runtime='crun'\r\n": "" +
			"# mine\r\n[engine] # too\r\n#runtime = \"x\"\r\nruntime = \"runc\"\r\n",
		"[engine]\nruntime_x = 1\n[other]\nruntime = 2": "[engine]\nruntime = \"runc\"\nruntime_x = 1\n[other]\nruntime = 2\n",
		"[engine]\n\"runtime\" = \"crun\"\n":            "",
		"not TOML":                                      "",
	} {
		if got, err := setInTable(before, "engine", []setting{{"runtime", "runc"}}); got != want || (err != nil) != (want == "") {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}
