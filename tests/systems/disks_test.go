package systems

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// disk is an ordinary user's computer, with a rootless engine and a project on an unusual disk.
type disk struct {
	*rig.Computer
	folder string
	// roots is set if all files belong to root.
	roots bool
}

func (d disk) paddock(args ...string) *exec.Cmd {
	return d.Command(context.Background(), "paddock", args...)
}

func (d disk) shell(script string) *exec.Cmd {
	cmd := d.Command(context.Background(), "sh", "-c", `cd "$0" && `+script, d.folder)
	// Only the person's own git is told so, as they would on such a disk. Paddock's must do without.
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+d.Path("user/trusting"))
	if d.roots && strings.Contains(script, "git init") { // which sets a mode, so the repository must come from elsewhere
		cmd.SysProcAttr.Credential = nil
	}
	return cmd
}

// Each script mounts a new disk on $0, for the user with the ids $1 and $2. It has $0.img to itself.
const (
	// Each spelling gets an inode of its own here, as on WSL's drives. It has no symlinks and no modes.
	exFAT = `truncate -s 64M "$0.img" && mkfs.exfat "$0.img" && device=$(losetup --find --show "$0.img") &&
		mount.exfat-fuse -o "uid=$1,gid=$2" "$device" "$0"; status=$?; losetup --detach "$device"; exit $status`
	// All spellings have one inode here, as over a Mac's virtiofs.
	nTFS = `truncate -s 64M "$0.img" && mkntfs --force --quick --quiet "$0.img" && lowntfs-3g -o "ignore_case,uid=$1,gid=$2" "$0.img" "$0"`
	// All is root's and open to all.
	rootOwned = `mkdir "$0.img" && bindfs --force-user=root --force-group=root --perms=a+rwx --chmod-ignore "$0.img" "$0"`
)

// onDisk mounts the disk before the engine starts, whose namespace might not get a later mount.
func onDisk(t *testing.T, mount string) job {
	t.Parallel()
	computer, err := rig.NewComputer(true)
	must(t, err)
	top := computer.Path("user/disk")
	t.Cleanup(func() {
		_, _ = computer.Output("paddock", "quit") // Close reports a failure
		_ = exec.Command("umount", "--lazy", top).Run()
		must(t, computer.Close())
	})
	must(t, os.Mkdir(top, 0o755))
	output(t, exec.Command("sh", "-c", mount, top, fmt.Sprint(computer.UID), fmt.Sprint(computer.GID)))
	must(t, os.WriteFile(computer.Path("user/trusting"), []byte("[safe]\ndirectory = *\n"), 0o644))
	must(t, computer.Prepare())
	d := disk{computer, filepath.Join(top, "shop"), mount == rootOwned}
	must(t, os.Mkdir(d.folder, 0o777))
	version2, _ := filepath.Glob("/sys/fs/cgroup/cgroup.controllers")
	return job{system: d, t: t, folder: d.folder, uncapped: len(version2) == 0 || os.Getenv("DBUS_SESSION_BUS_ADDRESS") == ""}
}

// said runs paddock, and returns all that it prints. It must end with that status.
func (j job) said(status int, args ...string) string {
	j.t.Helper()
	cmd := j.paddock(args...)
	printed, _ := cmd.CombinedOutput() // the status tells
	if cmd.ProcessState.ExitCode() != status {
		j.t.Fatalf("paddock %s: status %d, want %d\n%s", strings.Join(args, " "), cmd.ProcessState.ExitCode(), status, printed)
	}
	j.t.Logf("paddock %s\n%s", strings.Join(args, " "), printed)
	return string(printed)
}

func (j job) hasWords(text string, words ...string) {
	j.t.Helper()
	for _, part := range words {
		if !strings.Contains(text, part) {
			j.t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestDiskThatIgnoresCaseExFAT(t *testing.T) { ignoringCase(onDisk(t, exFAT), true) }

func TestDiskThatIgnoresCaseNTFS(t *testing.T) { ignoringCase(onDisk(t, nTFS), false) }

func ignoringCase(j job, inodePerSpelling bool) {
	j.copied = true // though no mode is given
	j.run(j.noSpellingGetsIn, j.twoSpellingsInACopy, j.editsOfAnAppliedFile)
	j.refusals()
	j.liveWithoutKeys(inodePerSpelling)
}

func (j job) noSpellingGetsIn() {
	equal(j.t, "the folder's mode", j.sandbox().Folders[0].Mode, api.Copy)
	equal(j.t, "keys and hidden text inside", j.inside("cat .env .ENV .Env PRIVATE.TXT 2>&1 | grep -c -e made-up-for -e diary; true"), "0")
}

func (j job) twoSpellingsInACopy() {
	j.inside("mkdir -p .GIT/hooks && for name in twin TWIN .ENV PRIVATE.TXT .GIT/hooks/pre-push; do echo planted >$name; done")
	printed, _ := j.paddock("apply", sandbox, "--yes").CombinedOutput() // it leaves files out
	j.hasWords(string(printed), "are the same name", "never writes to a .git")
	equal(j.t, "the folder after that", j.outside("cat .env private.txt; ls twin .git/hooks/pre-push 2>/dev/null || true"),
		"ANTHROPIC_API_KEY="+madeUpKey+"\ndiary")
	j.inside("rm -r twin TWIN .ENV PRIVATE.TXT .GIT && mv made Made && echo renamed >Made")
	j.do("apply", sandbox, "--yes")
	equal(j.t, "a rename that changes only case", j.outside("ls | grep -ic '^made'; cat made"), "1\nrenamed")
}

// editsOfAnAppliedFile matters on a disk without modes, which shows a file with another mode than it was written with.
func (j job) editsOfAnAppliedFile() {
	for _, step := range []struct{ script, want string }{
		{`printf 'one\0' >data`, "one"}, {`printf 'two\0' >data`, "two"}, {"chmod +x data", "two"}, {"rm data", ""},
	} {
		j.inside(step.script)
		j.do("apply", sandbox, "--yes")
		equal(j.t, "after "+step.script, j.outside(`cat data* 2>/dev/null | tr -d '\0'`), step.want)
	}
}

func (j job) refusals() {
	j.hasWords(j.said(1, "create", sandbox, j.folder+":rw"), "The keys in .env cannot be kept out", "ignores case", ".ENV", "--show")
	j.hasWords(j.said(1, "create", sandbox, j.folder+":ro", "--show", ".env", "--hide", "PRIVATE.txt"), "private.txt cannot be hidden")
	j.outside("mkdir vendor")
	j.hasWords(j.said(1, "create", sandbox, j.folder+":rw", j.folder+"/VENDOR:ro", "--show", ".env"), "vendor cannot have a mode of its own")
	j.hasWords(j.said(0, "run", "shell", j.folder, "--name", sandbox, "-d", "--no-toolchains"), "is shared as a copy", "paddock apply")
	j.hasWords(j.said(0, "run", "shell", j.folder, "-d"), "Using the sandbox "+sandbox, "is shared as a copy")
	j.do("rm", "--force", sandbox)
}

func (j job) liveWithoutKeys(inodePerSpelling bool) {
	j.outside("rm .env")
	j.do("create", sandbox, filepath.Dir(j.folder)+"/SHOP", "--no-toolchains")
	equal(j.t, "the folder, as its disk spells it", j.sandbox().Folders[0], api.Folder{Path: j.folder, Mode: api.Live})

	equal(j.t, "another spelling leads past a private folder", j.sandbox().Covers.PrivateBypassed, inodePerSpelling)
	before := j.do("checkpoint", sandbox)
	j.inside("rm -f NODE_MODULES/mine && mv notes renaming && mv renaming NOTES && mv vendor renaming && mv renaming Vendor")
	j.do("undo", sandbox, "--to", before, "--yes")
	equal(j.t, "after undo", j.outside("cat node_modules/mine notes; ls | grep -i -e notes -e vendor"), "outside\nfirst\nnotes\nvendor")

	j.inside(`printf '#!/bin/sh\ntouch ran\n' >.GIT/HOOKS/Pre-Commit`)
	j.hookIsSetAside()

	j.hasWords(j.said(1, "set", sandbox, "--hide", "notes"), "notes cannot be hidden", ":copy")
	equal(j.t, "after that refusal", j.inside("cat notes"), "first")
	j.outside("mkdir api && echo ANTHROPIC_API_KEY=" + madeUpKey + " >api/.env")
	if seen, _ := j.paddock("exec", sandbox, "--", "cat", "API/.ENV").CombinedOutput(); strings.Contains(string(seen), madeUpKey) {
		j.t.Error("a key that came later is read inside")
	}
	eventually(j.t, "the stop", func() bool { return j.sandbox().State != api.Running })
	j.hasWords(j.sandbox().Reason, "api/.env", "ignores case", "paddock share", "--show")
	j.hasWords(j.said(1, "start", sandbox), "The keys in api/.env cannot be kept out")
	j.do("share", sandbox, j.folder+":copy", "--yes")
	j.do("start", sandbox)
	equal(j.t, "the key in the copy", j.inside("cat api/.env API/.ENV 2>&1 | grep -c made-up-for; true"), "0")
	j.do("rm", "--force", sandbox)
}

func (j job) hookIsSetAside() {
	eventually(j.t, "the git guard's card", func() bool { return len(data[[]api.Approval](j, "approvals")) == 1 })
	equal(j.t, "the hook outside", j.outside("ls .git/hooks | grep -ci '^pre-commit$' || true"), "0")
	j.do("deny", data[[]api.Approval](j, "approvals")[0].ID)
}

func TestDiskWhoseFilesAreRoots(t *testing.T) {
	j := onDisk(t, rootOwned)
	j.run(func() {
		equal(j.t, "the owner outside", j.outside("stat -c %u notes"), "0")
		equal(j.t, "the folder's mode", j.sandbox().Folders[0].Mode, api.Live)
		edit := j.paddock("tool", sandbox, "edit")
		edit.Stdin = strings.NewReader(`{"path": "made", "old_text": "outside", "new_text": "by a tool"}`)
		output(j.t, edit)
		equal(j.t, "the tool's edit", j.outside("tail -n 1 made"), "and by a tool")
		before := j.do("checkpoint", sandbox)
		j.inside("git checkout -q -b other && mkdir -p new/deep && echo x >new/deep/file && rm -r .git/refs")
		j.do("undo", sandbox, "--to", before, "--yes")
		equal(j.t, "after undo", j.outside("ls | grep -x new || true; git log -1 --format=%s"), "Second")
		j.inside(`printf '#!/bin/sh\ntouch ran\n' >.git/hooks/pre-commit`)
		j.hookIsSetAside()
	})
	j.outside("git checkout -q made")
	j.do("task", sandbox, j.folder, "--agent", "shell", "--no-toolchains")
	j.inside("echo by a task >tasked")
	j.do("land", sandbox, "--yes", "-m", "Third")
	equal(j.t, "the landing", j.outside("cat tasked; git status --porcelain"), "by a task")
	j.do("rm", "--force", sandbox)

	j.do("create", sandbox, j.folder+":copy", "--no-toolchains")
	j.editsOfAnAppliedFile()
	j.do("rm", "--force", sandbox)
}
