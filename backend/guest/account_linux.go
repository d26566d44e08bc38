package guest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/link"
)

// addAccount gives the agent's uid a name, a home and sudo, in any image.
func addAccount(uid, gid int) error {
	shell := "/bin/sh"
	if _, err := os.Stat("/bin/bash"); err == nil {
		shell = "/bin/bash"
	}
	user, group := strconv.Itoa(uid), strconv.Itoa(gid)
	name := "agent" + user
	_, err := ensureEntry("/etc/group", 2, []string{"agent" + group, "x", group, ""}, nil)
	if err != nil {
		return err
	}
	name, err = ensureEntry("/etc/passwd", 2, []string{name, "x", user, group, "", link.HomeDir, shell}, func(fields []string) {
		fields[5], fields[6] = link.HomeDir, shell
	})
	if err != nil {
		return err
	}
	// sudo refuses an account with no shadow entry.
	if _, err := ensureEntry("/etc/shadow", 0, []string{name, "*", "", "", "", "", "", "", ""}, nil); err != nil {
		return err
	}
	// What sudo installs must be of use to the agent, whatever the user's umask.
	// It would complain each time that it may not write to the kernel's audit log.
	sudoers := fmt.Sprintf(
		"Defaults !fqdn, !use_pty, !log_allowed, umask=0022, umask_override, env_keep += \"%s\"\n#%d ALL=(ALL:ALL) NOPASSWD: ALL\n",
		keptBySudo, uid)
	return errors.Join(
		os.MkdirAll("/etc/sudoers.d", 0o755), os.WriteFile("/etc/sudoers.d/paddock", []byte(sudoers), 0o440),
		os.MkdirAll(link.HomeDir, 0o755), os.Chown(link.HomeDir, uid, gid))
}

// What a program under sudo needs in order to use the relay and to be killed with its tree.
var keptBySudo = strings.Join(slices.Concat(link.BundleVariables, link.JavaVariables), " ") +
	" *_proxy *_PROXY NODE_EXTRA_CA_CERTS APT_CONFIG PIP_* SSH_AUTH_SOCK npm_config_* DEBIAN_FRONTEND PADDOCK_*"

// ensureEntry adds entry to a colon-separated table unless a line has the same
// key field, in which case it updates that line. It returns the line's name.
func ensureEntry(path string, key int, entry []string, update func(fields []string)) (string, error) {
	table, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		return "", err
	}
	lines := strings.FieldsFunc(string(table), func(r rune) bool { return r == '\n' })
	at := slices.IndexFunc(lines, func(line string) bool {
		fields := strings.Split(line, ":")
		return len(fields) >= len(entry) && fields[key] == entry[key]
	})
	if at < 0 {
		at, lines = len(lines), append(lines, strings.Join(entry, ":"))
	}
	fields := strings.Split(lines[at], ":")
	if update != nil {
		update(fields)
	}
	lines[at] = strings.Join(fields, ":")
	return fields[0], os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

// seedHome writes the files that the home lacks. A full or odd home is no reason not to start.
func seedHome(seeds map[string]string) {
	for name, content := range seeds {
		path := filepath.Join(link.HomeDir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_, _ = file.WriteString(content)
			file.Close()
		}
	}
}
