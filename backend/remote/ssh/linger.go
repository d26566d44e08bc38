package ssh

import (
	"context"
	"os"
	"os/exec"
	"os/user"
	"time"
)

// Outlive runs on the server. systemd ends a login's processes and removes its runtime folder, so there
// it has the account linger, with which a service that starts next leaves the login. The notice says what is left to do.
func Outlive(ctx context.Context) (notice string) {
	account, err := user.Current()
	if _, noSystemd := os.Stat("/run/systemd/system"); noSystemd != nil || err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return outlive(account.Username, func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}, func(argv ...string) error { return exec.CommandContext(ctx, argv[0], argv[1:]...).Run() })
}

func outlive(account string, exists func(string) bool, run func(...string) error) (notice string) {
	if !exists("/var/lib/systemd/linger/"+account) && run("loginctl", "--no-ask-password", "enable-linger") != nil {
		// Without it the user's own systemd ends with the last login too, and takes all its scopes along.
		return "Sandboxes there may stop when you log out. On the server, run: sudo loginctl enable-linger " + account
	}
	return ""
}
