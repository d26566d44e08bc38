package systems

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"paddock/backend/store"
	"paddock/tests/rig"
)

const arm64Packages = "linux-image-cloud-arm64,kmod,iproute2,openssh-server,podman,crun,catatonit,git"

// TestArm64 emulates a whole computer, since QEMU's user mode lacks system calls that the mounter makes.
// The kernel, Podman, the image, paddock and the guest are all for arm64. Podman runs as root, with no systemd.
func TestArm64(t *testing.T) {
	system := trixie(t, "extract", arm64Packages, "--include=?essential", "--architectures=arm64")
	script, err := os.ReadFile("arm64-disk.sh")
	must(t, err)
	disk := cached(t, "arm64-disk", fmt.Sprint(system, string(script), store.DefaultBaseImage), func(path string) *exec.Cmd {
		// Podman mounts its storage.
		return exec.Command("unshare", "--mount", "--net", "./arm64-disk.sh", path, system, smallImage, store.DefaultBaseImage)
	})
	v := emulate(t, disk, "aarch64", "console=ttyAMA0 init=/init panic=1",
		append([]string{"-machine", "virt", "-cpu", "cortex-a72", "-no-reboot"}, ownClock...))
	v.put(filepath.Join(rig.Repository(), "build/dist/work/paddock-linux-arm64"), "/usr/bin/paddock")
	v.run("root", "chmod +x /usr/bin/paddock")
	j := account{vm: v, name: "root"}.job(t)
	j.run(func() { equal(t, "the processor inside", j.inside("uname -m"), "aarch64") }, j.network)
}
