package machine

import (
	"context"
	"os"
	"path"
	"runtime"
	"slices"

	"paddock/backend/engine/command"
)

// Linux is a computer that may be able to run a machine, which QEMU does there.
type Linux struct {
	Runner command.Runner
	// Arch is as Go names it.
	Arch string
	UID  int
	// KVM is the path of its device.
	KVM string
}

// ThisLinux is the computer that Paddock runs on, if that is a Linux.
func ThisLinux() Linux {
	return Linux{Runner: command.System{}, Arch: runtime.GOARCH, UID: os.Geteuid(), KVM: "/dev/kvm"}
}

// helperFolders are where Podman looks for its helpers. For all but gvproxy it then tries the PATH.
var helperFolders = []string{"/usr/local/libexec/podman", "/usr/local/lib/podman", "/usr/libexec/podman", "/usr/lib/podman"}

// packagedFolders are where distributions put gvproxy and virtiofsd, whether or not their Podman looks there.
var packagedFolders = []string{"/usr/local/bin", "/usr/bin", "/usr/libexec", "/usr/lib"}

// folderOf is the first of the folders that has the program, or empty.
func folderOf(runner command.Runner, program string, folders []string) string {
	for _, folder := range folders {
		if runner.Has(path.Join(folder, program)) {
			return folder
		}
	}
	return ""
}

// Lacks says what keeps the computer from running a machine, and is empty if nothing does.
func (l Linux) Lacks(ctx context.Context) (lacks []string) {
	if l.UID == 0 {
		lacks = append(lacks, "an account other than root")
	}
	if device, err := os.OpenFile(l.KVM, os.O_RDWR, 0); os.IsPermission(err) {
		lacks = append(lacks, "the right to use "+l.KVM+", which the group kvm has")
	} else if err != nil {
		lacks = append(lacks, "KVM, for which the firmware must allow virtualisation")
	} else {
		device.Close()
	}
	has := func(program string) bool {
		return l.Runner.Has(program) || folderOf(l.Runner, program, slices.Concat(helperFolders, packagedFolders)) != ""
	}
	qemu := map[string]string{"amd64": "qemu-system-x86_64", "arm64": "qemu-system-aarch64"}[l.Arch]
	for _, program := range []string{"podman", qemu, "qemu-img", "gvproxy", "ssh-keygen"} {
		if !has(program) {
			lacks = append(lacks, program)
		}
	}
	if len(lacks) > 0 && has("virtiofsd") { // no process is spent on a computer that is out anyway
		return lacks
	} else if len(lacks) > 0 {
		return append(lacks, "virtiofsd")
	}
	switch version := PodmanVersion(ctx, l.Runner); {
	case version.Before(4, 4): // its 9p keeps modes and symlinks in extended attributes, where the computer's programs miss them
		lacks = append(lacks, "Podman 4.4 or later")
	case !version.Before(5, 2) && !has("virtiofsd"): // earlier ones share folders by 9p
		lacks = append(lacks, "virtiofsd")
	}
	return lacks
}

// helperEnv leads Podman to the helpers that it would not find.
func helperEnv(runner command.Runner) (env []string) {
	const variable = "CONTAINERS_HELPER_BINARY_DIR"
	astray := func(program string) string {
		if folderOf(runner, program, helperFolders) != "" {
			return ""
		}
		return folderOf(runner, program, packagedFolders)
	}
	if folder := astray("gvproxy"); folder != "" && os.Getenv(variable) == "" {
		env = append(env, variable+"="+folder)
	}
	if folder := astray("virtiofsd"); folder != "" && !runner.Has("virtiofsd") {
		env = append(env, "PATH="+os.Getenv("PATH")+":"+folder)
	}
	return env
}
