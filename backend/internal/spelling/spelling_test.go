package spelling

import (
	"os"
	"path/filepath"
	"testing"
)

// Disks that ignore case are in tests/systems.
func TestNamesThatOnlyLookAlikeAreNoOtherSpellings(t *testing.T) {
	folder := t.TempDir()
	if IgnoresCase("linux", folder) || os.WriteFile(filepath.Join(folder, "a"), nil, 0o600) != nil || exists(folder, "A") {
		t.Skip("this disk ignores case")
	}
	names := []string{"A", ".env", ".ENV", ".env.", "caf\u00e9", "cafe\u0301"}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Skip("this disk does not take all names:", err)
		}
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if other := NewFinder("linux", folder).Other(name); other != "" || OnDisk(path) != path {
			t.Errorf("%q: its other spelling is %q, and on disk it is %q", name, other, OnDisk(path))
		}
	}
	if NewFinder("windows", folder).Other("1234567890") == "" {
		t.Error("on Windows any name may have a short one")
	}
}

func TestFold(t *testing.T) {
	for name, same := range map[string]string{".GIT": ".git", ".g\u200cit": ".git", "po\ufb06-commit": "post-commit", "\u212aey": "key"} {
		if Fold(name) != same {
			t.Errorf("%q folds to %q", name, Fold(name))
		}
	}
	if Fold("CAF\u00c9") != Fold("cafe\u0301") {
		t.Error("Unicode forms differ")
	}
}
