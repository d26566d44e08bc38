package guest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"paddock/backend/link"
)

// resemble makes the container behave as the user's computer does. env is the agent's. No failure here is a reason not to start.
func resemble(computer link.Computer, env []string) {
	syscall.Umask(computer.Umask)
	keepStoreAtHome(cmp.Or(lookUp(env, "XDG_CONFIG_HOME"), link.HomeDir+"/.config"), link.HomeDir)
	asRoot(func() {
		keepStoreAtHome("/root/.config", "/root")
		setZone(computer.Zone, computer.ZoneRules)
		if path := lookUp(env, "PATH"); path != "" {
			writePublic("/etc/profile.d/00-paddock-path.sh", loginPath(path))
		}
	})
}

func lookUp(env []string, name string) string {
	if at := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") }); at >= 0 {
		return env[at][len(name)+1:]
	}
	return ""
}

// loginPath is a script that gives a login shell the PATH which /etc/profile has just replaced, followed by what only that has.
func loginPath(path string) string {
	return `# Paddock writes this file anew at each start.
paddock_rest=$PATH:
PATH='` + strings.ReplaceAll(path, `'`, `'\''`) + `'
while [ -n "$paddock_rest" ]; do
	case :$PATH: in *:"${paddock_rest%%:*}":*) ;; *) PATH=$PATH:${paddock_rest%%:*} ;; esac
	paddock_rest=${paddock_rest#*:}
done
unset paddock_rest
export PATH
`
}

// setZone goes by files and not by TZ, so that it holds under sudo too. The C library reads the rules,
// which the image may lack, and Node and Java read the name.
func setZone(name string, rules []byte) {
	const local = "/etc/localtime"
	if name == "" {
		if len(rules) > 0 {
			_ = os.Remove(local) // so that no write follows it
			_ = os.Remove("/etc/timezone")
			writePublic(local, string(rules))
		}
		return
	}
	file := filepath.Join("/usr/share/zoneinfo", name)
	if _, err := os.Stat(file); err != nil && len(rules) > 0 {
		writePublic(file, string(rules))
	}
	if target, _ := os.Readlink(local); target != file {
		_ = os.Remove(local)
		_ = os.Symlink(file, local)
	}
	writePublic("/etc/timezone", name+"\n")
}

// keepStoreAtHome gives pnpm the store that it has on a computer with one disk. Left to itself it takes the top of the project's
// mount, which is the user's folder. Variables will not do: npm warns of those that older versions of pnpm read.
func keepStoreAtHome(config, home string) {
	store := home + "/.local/share/pnpm/store"
	for name, setting := range map[string]string{"rc": "store-dir=", "config.yaml": "storeDir: "} { // up to version 10, and since
		path := filepath.Join(config, "pnpm", name)
		if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 1<<20) {
			continue
		}
		if old, _ := os.ReadFile(path); !strings.Contains(string(old), strings.TrimRight(setting, "=: ")) {
			writePublic(path, strings.TrimPrefix(strings.TrimSpace(string(old))+"\n", "\n")+setting+store+"\n")
		}
	}
}
