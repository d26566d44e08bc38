//go:build unix

package share

import (
	"os/exec"
	"strings"
	"testing"
)

// prepared returns a home folder in which a script has run. Its put makes files, with their folders.
func prepared(t *testing.T, script string) string {
	t.Helper()
	home := userHome(t, ".")
	shell(t, home, script)
	return home
}

func shell(t *testing.T, folder, script string) {
	t.Helper()
	const tools = `git() { command git -c user.name=Tester -c user.email=tester@example.com "$@"; }
		put() { for file; do mkdir -p "$(dirname "$file")"; echo x > "$file"; done; }
		`
	cmd := exec.Command("sh", "-ec", tools+script)
	cmd.Dir = folder
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// listed joins paths, as seen from a folder.
func listed(folder string, paths []string) string {
	return strings.ReplaceAll(strings.Join(paths, " "), folder+"/", "")
}
