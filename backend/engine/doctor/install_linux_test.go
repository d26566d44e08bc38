package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
)

// withDockerCE returns a shell on a made-up Debian that has Docker CE. Its apt-get is the real one, which only simulates.
func withDockerCE(t *testing.T, runcOnPath bool) func(script string) (string, error) {
	root := t.TempDir()
	write := func(name, text string) {
		t.Helper()
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	apt, err := exec.LookPath("apt-get")
	if err != nil {
		t.Skip("this system has no apt-get")
	}
	entry := func(name, more string) string {
		return "Package: " + name + "\nVersion: 1\nArchitecture: all\n" + more + "\n"
	}
	const installed, offered = "Status: install ok installed\n", "Filename: none.deb\nSize: 1\n"
	write("status", entry("containerd.io", installed+"Conflicts: runc\nProvides: runc\n")+
		entry("docker-ce", installed+"Depends: containerd.io\n"))
	packages := entry("podman", offered+"Depends: crun | runc (>= 1)\n")
	for name := range strings.FieldsSeq("runc crun catatonit uidmap fuse-overlayfs") {
		packages += entry(name, offered)
	}
	write("repository/Packages", packages)
	write("etc/apt/sources.list", "deb [trusted=yes] file:"+root+"/repository ./\n")
	write("var/lib/apt/lists/partial/.keep", "")
	write("var/cache/apt/archives/partial/.keep", "")
	write("apt.conf", `Dir "`+root+`"; Dir::State::status "`+root+`/status"; APT::Sandbox::User "root";`)
	write("bin/apt-get", "#!/bin/sh\nPATH=/usr/bin:/bin\n[ \"$1\" = update ] && exec "+apt+" update\nexec "+apt+" -s \"$@\"\n")
	write("bin/dpkg-query", "#!/bin/sh\ncase $4 in podman | runc) ;; *) echo install ok installed ;; esac\n")
	write("bin/sudo", "#!/bin/sh\nexec \"$@\"\n")
	for _, program := range []string{"env", "grep", "id"} {
		write("bin/"+program, "#!/bin/sh\nexec /usr/bin/"+program+" \"$@\"\n")
	}
	if runcOnPath {
		write("bin/runc", "#!/bin/sh\n")
	}
	return func(script string) (string, error) {
		shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", script)
		shell.Env = []string{"PATH=" + filepath.Join(root, "bin"), "APT_CONFIG=" + filepath.Join(root, "apt.conf"), "LC_ALL=C"}
		output, err := shell.CombinedOutput()
		return string(output), err
	}
}

func TestInstallingPodmanKeepsDockerCE(t *testing.T) {
	for runcOnPath, programs := range map[bool][]string{true: {"apt-get", "sudo", "runc"}, false: {"apt-get", "sudo"}} {
		run := withDockerCE(t, runcOnPath)
		if output, _ := run("apt-get update; apt-get install -y podman runc"); !strings.Contains(output, "Remv docker-ce") {
			t.Fatalf("the made-up system has no conflict:\n%s", output)
		}
		c, _ := computerWith("linux", nil, programs...)
		for _, script := range []string{check(t, c, noPodman, "engine").Remedy.Command, "/bin/sh ../../../build/install-packages.sh run"} {
			output, err := run(script)
			refused := err != nil && strings.Contains(output, "remove is disabled")
			if strings.Contains(output, "Remv ") || strings.Contains(output, "Inst podman") != runcOnPath || refused == runcOnPath {
				t.Errorf("%s, with runc %t: %v\n%s", script, runcOnPath, err, output)
			}
		}
	}
}

func TestNoPackageManagerMayRemoveAPackage(t *testing.T) {
	for _, c := range []struct{ os, manager, option string }{
		{"linux", "apt-get", "--no-remove"}, {"linux", "dnf", "--setopt=obsoletes=False"}, {"linux", "zypper", "--no-force-resolution"},
		{"darwin", "brew", "HOMEBREW_NO_INSTALL_CLEANUP=1"}, {"windows", "winget", "--no-upgrade"},
	} {
		computer, _ := computerWith(c.os, nil, c.manager)
		offered := api.Check{Remedy: computer.offer(t.Context(), computer.install("podman", "Podman"))}
		expect(t, offered, "", "install-podman", c.option)
	}
}
