package session_test

import (
	"strings"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
)

func TestThisShellsEngineIsNoneOfARemotes(t *testing.T) {
	const own = "unix:///made-up.sock"
	t.Setenv("CONTAINER_HOST", own)
	for line, remote := range map[string]string{
		"ls": "", "--remote tower ls": "tower", "ls --remote=tower": "tower",
		"ls --remote local": "", "ls --remote": "", "exec a -- git --remote tower": "",
	} {
		c, _ := sessiontest.New(t, "", strings.Fields(line)...)
		if c.Out.Remote != remote || (c.Endpoint() == own) != (remote == "") {
			t.Errorf("%s: remote %q, engine %q", line, c.Out.Remote, c.Endpoint())
		}
	}
}
