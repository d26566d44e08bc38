package shim

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestOnlyARecursiveRemovalOfAPrivateFolderIsRewritten(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.MkdirAll("full/.bin", 0o755), os.Mkdir("full/-a", 0o755), os.Mkdir("empty", 0o755)); err != nil {
		t.Fatal(err)
	}
	private := func(path string) bool { return strings.HasPrefix(path, "full") || path == "empty" }
	for args, want := range map[string]string{
		"-rf full lock":          "-rf -- full/-a full/.bin lock",
		"full/ --recursive":      "--recursive -- full/-a full/.bin",
		"-R empty":               "-R -f --",
		"-r -- -f empty":         "-r -- -f",
		"--force full":           "--force full",
		"--preserve-root full":   "--preserve-root full",
		"-f -- -r full":          "-f -- -r full",
		"-rf other --nonsense":   "-rf other --nonsense",
		"-r full-and-unlistable": "-r -- full-and-unlistable",
	} {
		if got := strings.Join(rewriteRm(strings.Fields(args), private), " "); got != want {
			t.Errorf("rm %s: got %s, want %s", args, got, want)
		}
	}
}
