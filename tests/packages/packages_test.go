// Package packages tests the scripts that install and package Paddock. `make package-test` runs the real packages.
package packages

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const build = "../../build/"

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func files(t *testing.T, folder string) (found []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found = append(found, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestInstallUpgradeAndRemove(t *testing.T) {
	prefix := filepath.Join(t.TempDir(), "my home", ".local")
	others := []string{"bin/other", "share/paddock/paddock.db"}
	for _, file := range others {
		run(t, "install", "-D", os.DevNull, filepath.Join(prefix, file))
	}
	run(t, build+"linux/install.sh", "--from-build", build+"bin", prefix)

	// As if the version that is installed had one file more.
	const dropped = "share/doc/paddock/docs/dropped.md"
	run(t, "sh", "-c", `touch "$0/$1" && echo "$1" >>"$0/lib/paddock/installed-files"`, prefix, dropped)
	run(t, build+"linux/install.sh", "--from-build", build+"bin", prefix)
	if got := files(t, prefix); slices.Contains(got, dropped) || !slices.Contains(got, "share/icons/hicolor/48x48/apps/paddock.png") {
		t.Errorf("after the upgrade: %q", got)
	}

	run(t, prefix+"/bin/paddock", "version")
	run(t, "desktop-file-validate", prefix+"/share/applications/paddock.desktop")
	run(t, "grep", "-Fx", `Exec="`+prefix+`/bin/paddock-desktop" %F`, prefix+"/share/applications/paddock.desktop")
	run(t, "grep", "-F", `ExecStart="`+prefix+`/bin/paddock"`, prefix+"/share/systemd/user/paddock.service")

	run(t, build+"linux/install.sh", "--remove", prefix)
	if left := files(t, prefix); !slices.Equal(left, others) {
		t.Errorf("left %q, want %q", left, others)
	}
}

func TestInstallRefuses(t *testing.T) {
	folder := t.TempDir()
	for want, args := range map[string][]string{
		"Choose another":        {"--from-build", build + "bin", folder + "/100%"},
		"is not installed in":   {"--remove", folder},
		"run `make build`":      {"--from-build", folder, folder + "/a"},
		"Unpack the whole tarb": {folder + "/b"},
	} {
		if said, err := exec.Command(build+"linux/install.sh", args...).CombinedOutput(); err == nil || !strings.Contains(string(said), want) {
			t.Errorf("%q: %v, %s", args, err, said)
		}
	}
	if left := files(t, folder); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}

func TestPackagesUpgradeInTheOrderOfTheirVersions(t *testing.T) {
	previous := "0"
	for _, version := range []string{
		"44989d6-dirty", "v0.9.0", "v1.2.3-rc1", "v1.2.3-rc1-2-gabc1234", "v1.2.3", "v1.2.3-9-gfff1234", "v1.2.3-10-gabc1234-dirty", "1.10.0",
	} {
		release := run(t, build+"release-number.sh", version)
		run(t, "dpkg", "--validate-version", release)
		run(t, "dpkg", "--compare-versions", previous, "lt", release)
		previous = release
	}
}
