package home

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"slices"
	"strings"
	"time"
)

// OwnScope prepares a program that systemd, where there is one, keeps apart from whatever started it. A launcher, a terminal or a
// timer ends all that is in its unit, while sandboxes have scopes of their own and would run on with nobody to watch them.
func OwnScope(ctx context.Context, program string, args ...string) *exec.Cmd {
	// With Delegate, one process that runs out of memory does not end the others.
	scope := []string{"--user", "--scope", "--quiet", "--collect", "--description=Paddock", "--property=Delegate=yes", "--"}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	trial := exec.CommandContext(ctx, "systemd-run", append(scope, "true")...)
	if !managerLasts(os.DirFS("/"), os.Getuid(), accountName) || trial.Run() != nil {
		return exec.Command(program, args...)
	}
	return exec.Command("systemd-run", slices.Concat(scope, []string{program}, args)...)
}

// managerLasts is true if the user's systemd lasts at least as long as this process's unit.
// It does not outlast a login such as SSH's, where it is a process that stays behind that keeps it running.
func managerLasts(root fs.FS, uid int, account func() string) bool {
	cgroups, err := fs.ReadFile(root, "proc/self/cgroup")
	if err != nil {
		return false
	}
	if strings.Contains(string(cgroups), fmt.Sprintf("/user@%d.service/", uid)) {
		return true
	}
	_, err = fs.Stat(root, "var/lib/systemd/linger/"+account())
	return err == nil
}

func accountName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return ""
}
