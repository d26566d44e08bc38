package files

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// That it makes a VM forget is shown in tests/systems.
func TestRefreshChangesNothing(t *testing.T) {
	folder := t.TempDir()
	Refresh(unix.AT_FDCWD, folder+"/missing/below")
	if entries, err := os.ReadDir(folder); err != nil || len(entries) > 0 {
		t.Errorf("it made %v, %v", entries, err)
	}
}
