package systems

import (
	"os/exec"
	"path/filepath"
	"testing"

	"paddock/tests/rig"
)

// desktop is the ordinary user of a VM, who starts Paddock as a desktop's launcher does.
type desktop struct{ *vm }

const project = "/home/user/shop"

func (d desktop) paddock(args ...string) *exec.Cmd {
	return d.command("user", "PADDOCK_BASE_PACKAGES= systemd-run --user --scope --quiet --slice=app.slice paddock "+quote(args...))
}

func (d desktop) shell(script string) *exec.Cmd {
	return d.command("user", "mkdir -p "+project+" && cd "+project+" && sh -c "+quote(script))
}

func TestDebian13(t *testing.T) {
	debs, _ := filepath.Glob(filepath.Join(rig.Repository(), "build/dist/paddock_*_amd64.deb"))
	if len(debs) != 1 {
		t.Fatal("run `make package-linux` first; it makes one .deb, and there are these:", debs)
	}
	d := desktop{boot(t, debianDisk(t))}
	d.put(debs[0], "/tmp/paddock.deb")
	d.run("root", "dpkg --install /tmp/paddock.deb")
	job{system: d, t: t, folder: project, flags: []string{"--image", smallImage}}.run()
}
