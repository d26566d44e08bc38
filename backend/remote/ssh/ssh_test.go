package ssh

import (
	"os"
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
