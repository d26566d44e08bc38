package tunnel

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTheScriptSurvivesAnyLoginShell(t *testing.T) {
	if strings.ContainsAny(Script, "'\\!\n") {
		t.Error(Script)
	}
}

func TestAnotherKindOfServerGetsTheProgramThatThePackageCarries(t *testing.T) {
	machine, name := "aarch64", "paddock-linux-arm64"
	if runtime.GOARCH == "arm64" {
		machine, name = "x86_64", "paddock-linux-amd64"
	}
	for _, folder := range []string{"bin", "lib/paddock", "Resources"} {
		root := t.TempDir()
		self := filepath.Join(root, "bin", "paddock")
		if _, _, err := openProgram(self, self, "Linux", machine); err == nil || !strings.Contains(err.Error(), name) {
			t.Error("with none:", err)
		}
		if err := errors.Join(os.MkdirAll(filepath.Join(root, folder), 0o755),
			os.WriteFile(filepath.Join(root, folder, name), []byte("12345"), 0o644)); err != nil {
			t.Fatal(err)
		}
		program, size, err := openProgram(self, self, "Linux", machine)
		if program.Close(); err != nil || size != 5 {
			t.Errorf("in %s: %d, %v", folder, size, err)
		}
	}
	if _, _, err := openProgram("paddock", "paddock", "Darwin", "arm64"); err == nil || !strings.Contains(err.Error(), "Darwin") {
		t.Error(err)
	}
}
