package ssh

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestAddresses(t *testing.T) {
	for text, want := range map[string]Target{
		"ssh://tower":                         {Host: "tower"},
		"ssh://me@tower.example:2222/":        {"me", "tower.example", "2222"},
		"ssh://me@corp.example@[2001:db8::5]": {"me@corp.example", "2001:db8::5", ""},
	} {
		if got, err := ParseTarget(text); got != want {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"ssh://", "ssh://-V", "ssh://-F@tower", "ssh://a;b", "ssh://$(id)",
		"ssh://tower:0", "ssh://tower:70000", "ssh://tower/code", "ssh://me:made-up@tower"} {
		if _, err := ParseTarget(text); err == nil || strings.Contains(err.Error(), "made-up") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestTheScriptSurvivesAnyLoginShell(t *testing.T) {
	if strings.ContainsAny(script, "'\\!\n") {
		t.Error(script)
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

func TestUnderSystemdTheAccountLingers(t *testing.T) {
	for _, c := range []struct {
		lingers, permitted bool
		ran                []string
	}{{true, false, nil}, {false, true, []string{"loginctl"}}, {false, false, []string{"loginctl"}}} {
		var ran []string
		notice := outlive("me", func(string) bool { return c.lingers }, func(argv ...string) error {
			if ran = append(ran, argv[0]); argv[0] == "loginctl" && !c.permitted {
				return os.ErrPermission
			}
			return nil
		})
		if !slices.Equal(ran, c.ran) || strings.Contains(notice, "sudo loginctl enable-linger me") == (c.lingers || c.permitted) {
			t.Errorf("%+v: ran %v, and said %q", c, ran, notice)
		}
	}
}

func TestAFixsNameStaysOneWord(t *testing.T) {
	for id, valid := range map[string]bool{
		"install-podman": true, "": false, "a b": false, "a'": false, "a;b": false, "--report": false, "a\n": false,
	} {
		if _, err := Fix("ssh://tower", id); (err == nil) != valid {
			t.Errorf("%q: %v", id, err)
		}
	}
}
