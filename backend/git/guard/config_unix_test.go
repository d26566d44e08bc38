//go:build unix

package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestConfigIsReadAsGitReadsIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	// Versions of git differ in which white space they keep within a value.
	spaces := strings.NewReplacer("\t", " ", "\r", " ")
	rapid.Check(t, func(t *rapid.T) {
		text := configText.Draw(t, "text")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		listed, err := exec.Command("git", "config", "--file", path, "--list", "-z").Output()
		settings := parseConfig(text)
		if unreadable := slices.ContainsFunc(settings, func(s setting) bool { return s.Key == "" }); unreadable != (err != nil) {
			t.Fatalf("git says %v, and we read %+v", err, settings)
		}
		var got, want []string
		for entry := range strings.SplitSeq(string(listed), "\x00") {
			if key, value, _ := strings.Cut(entry, "\n"); key != "" {
				want = append(want, key+"="+spaces.Replace(value))
			}
		}
		for _, s := range settings {
			got = append(got, s.Key+"="+spaces.Replace(s.Value))
		}
		if err == nil && !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
