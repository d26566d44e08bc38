//go:build unix

package mask

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// prepared returns a folder in which a script has run. Its put makes files with a made-up secret each, and their folders.
func prepared(t *testing.T, script string) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	shell(t, folder, script)
	return folder
}

func shell(t *testing.T, folder, script string) {
	t.Helper()
	const tools = `git() { command git -c user.name=Tester -c user.email=tester@example.com "$@"; }
		put() { for file; do mkdir -p "$(dirname "$file")"; echo "TOKEN=made-up-$(echo "$file" | cksum | tr -d ' ')" > "$file"; done; }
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

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
