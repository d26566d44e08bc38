package machine

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"paddock/backend/engine/command"
	"paddock/tests/commandtest"
)

func TestWhatALinuxLacks(t *testing.T) {
	for _, c := range []struct {
		version, kvm, without, lacks string
		root                         bool
	}{
		{version: "5.4.2"},
		{version: "6.1.1"},
		{version: "4.9.3", without: "/usr/libexec/virtiofsd"},
		{version: "5.2.0", without: "/usr/libexec/virtiofsd", lacks: "virtiofsd"},
		{version: "4.3.1", lacks: "Podman 4.4"},
		{version: "5.4.2", without: "/usr/libexec/podman/gvproxy", lacks: "gvproxy"},
		{version: "5.4.2", without: "qemu-system-aarch64", lacks: "qemu-system-aarch64"},
		{version: "5.4.2", kvm: "-missing", lacks: "KVM"},
		{version: "5.4.2", root: true, lacks: "an account"},
	} {
		runner := commandtest.With("qemu-system-aarch64", "qemu-img", "ssh-keygen", "/usr/libexec/podman/gvproxy", "/usr/libexec/virtiofsd")
		runner.Programs["podman"] = func(command.Command) (string, error) { return "podman version " + c.version, nil }
		delete(runner.Programs, c.without)
		linux := Linux{Runner: runner, Arch: "arm64", UID: map[bool]int{false: 1000}[c.root], KVM: os.DevNull + c.kvm}
		if got := linux.Lacks(t.Context()); len(got) != min(len(c.lacks), 1) || !strings.HasPrefix(strings.Join(got, ""), c.lacks) {
			t.Errorf("%+v: lacks %q", c, got)
		}
	}
}

// As on Fedora Silverblue, where /home leads to /var/home.
func TestAShareBehindASymlinkIsSeen(t *testing.T) {
	folder := resolve(t.TempDir())
	must(t, os.MkdirAll(filepath.Join(folder, "real", "app"), 0o700))
	link := filepath.Join(folder, "home")
	if err := os.Symlink("real", link); err != nil {
		t.Skip("Windows may refuse a symlink:", err)
	}
	must(t, os.WriteFile(filepath.Join(folder, "m.json"), fmt.Appendf(nil, `{"Mounts": [{"Source": %q, "Target": "/home"}]}`, link), 0o600))
	manager, _ := managerOf(t, runtime.GOOS, &commandtest.Podman{Machines: []*machine{{Name: "m", ConfigDir: folder}}})
	_, err := manager.Find(t.Context())
	must(t, err)
	if got, err := manager.Path(filepath.Join(link, "app")); got != "/home/app" {
		t.Errorf("got %q, %v", got, err)
	}
}
