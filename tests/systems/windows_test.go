package systems

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWindowsUnits(t *testing.T) {
	w := startWine(t, "--net")
	runner := filepath.Join(w.dir, "run-test")
	must(t, os.WriteFile(runner, []byte("#!/bin/sh\nexec "+strings.Join(w.enter(), " ")+` env --chdir "$PWD" wine "$@"`), 0o755))
	report, err := w.forWindows("build/unit-tests.sh", "-exec", runner, "-timeout", "5m").CombinedOutput()
	t.Logf("%s", report)
	must(t, err)
}
