//go:build unix

package repo

import (
	"os"
	"os/exec"
	"testing"
)

func prepared(t *testing.T, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = t.TempDir()
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatal(err, string(said))
	}
	return cmd.Dir
}

func TestEveryKindOfIndexIsRead(t *testing.T) {
	const files = `mkdir -p a/node_modules b; touch a/node_modules/x a/node_modules-x b/$(printf %0200d 1) c`
	for kind, script := range map[string]string{
		"plain":      "git init -q; " + files + "; git add .",
		"extended":   "git init -q; " + files + "; git add --intent-to-add .",
		"compressed": "git init -q; " + files + "; git add .; git update-index --index-version 4",
		"sha256":     "git init -q --object-format=sha256; " + files + "; git add .",
		"split":      "git init -q; " + files + "; git add .; git update-index --split-index",
	} {
		top, git := prepared(t, script), Indexes{}
		for path, want := range map[string]bool{"a/node_modules": true, "c": true, "a/node": false, "b/node_modules": false} {
			if git.Tracks(top+"/"+path) != want {
				t.Errorf("%s: %s is tracked: %t", kind, path, !want)
			}
		}
		index, err := os.ReadFile(top + "/.git/index")
		if err != nil {
			t.Fatal(err)
		}
		for length := range len(index) / 2 {
			if paths := ParseIndex(index[:length]); paths != nil {
				t.Errorf("%s: an index cut at %d gives %q", kind, length, paths)
			}
		}
	}
	if top := prepared(t, "mkdir .git; mkfifo .git/index"); (Indexes{}).Tracks(top + "/a") {
		t.Error("a pipe tracks a file")
	}
}
