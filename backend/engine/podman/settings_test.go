package podman

import (
	"os"
	"strings"
	"testing"

	"paddock/backend/home"
)

func TestNoExecHoldsUpAShutdown(t *testing.T) {
	t.Setenv(overrideVariable, "")
	h := home.Home{State: t.TempDir()}
	file, _ := strings.CutPrefix(strings.Join(settingsEnv(h), ""), "CONTAINERS_CONF_OVERRIDE=")
	if written, err := os.ReadFile(file); !strings.Contains(string(written), "[engine]\nexit_command_delay = 2\n") {
		t.Errorf("Podman's settings are %q: %v", written, err)
	}
	if env := settingsEnv(home.Home{State: file}); env != nil {
		t.Error("Podman would fail on a file that could not be written:", env)
	}
	t.Setenv(overrideVariable, "/etc/mine.conf")
	if env := settingsEnv(h); env != nil {
		t.Error("the user's settings are replaced by", env)
	}
}
