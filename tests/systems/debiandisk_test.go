package systems

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"paddock/backend/store"
	"paddock/tests/rig"
)

const (
	// smallImage is a Debian 13 with bash, git, curl and sudo. The user of the Debian disk has it, also as the default base image.
	smallImage    = "localhost/small"
	imagePackages = "git,curl,ca-certificates,sudo,procps"

	enginePackages = "systemd-sysv,dbus,dbus-user-session,libpam-systemd,udev,kmod,iproute2,openssh-server,sudo,procps," +
		"podman,crun,uidmap,catatonit,passt,netavark,nftables,fuse-overlayfs,apparmor,git,curl,ca-certificates"
	// What the .deb depends on, since the VM reaches no mirror.
	windowPackages = "hicolor-icon-theme,libgtk-3-0t64,libwebkit2gtk-4.1-0,libayatana-appindicator3-1"
)

// debianDisk returns a cached folder with a Debian 13 that boot can start. Its accounts are root and user, whose id is 1000.
func debianDisk(t *testing.T) string {
	t.Helper()
	system := trixie(t, "apt", "linux-image-cloud-amd64,"+enginePackages+","+windowPackages)
	image := trixie(t, "essential", imagePackages)
	script, err := os.ReadFile("debian-disk.sh")
	must(t, err)
	return cached(t, "debian-disk", fmt.Sprint(system, image, string(script), store.DefaultBaseImage), func(path string) *exec.Cmd {
		return exec.Command("./debian-disk.sh", path, system, image, smallImage, store.DefaultBaseImage)
	})
}

// trixie returns a cached tar of Debian 13 with these packages.
func trixie(t *testing.T, variant, packages string, options ...string) string {
	t.Helper()
	return cached(t, "trixie", variant+" "+packages+strings.Join(options, " "), func(path string) *exec.Cmd {
		return exec.Command("env", slices.Concat([]string{
			"TMPDIR=/var/tmp", "mmdebstrap", "--format=tar", "--variant=" + variant, "--include=" + packages,
			"--dpkgopt=path-exclude=/usr/share/doc/*", "--dpkgopt=path-exclude=/usr/share/man/*", "--dpkgopt=path-exclude=/usr/share/locale/*",
		}, options, []string{"trixie", path})...)
	})
}

// cached returns a path in the test cache, which the command makes once for each recipe.
func cached(t *testing.T, name, recipe string, command func(path string) *exec.Cmd) string {
	t.Helper()
	path, err := rig.Cached(fmt.Sprintf("%s-%.4x", name, sha256.Sum256([]byte(recipe))), func(path string) error {
		t.Log("Building", name, "for the cache.")
		output(t, command(path))
		return nil
	})
	must(t, err)
	return path
}
