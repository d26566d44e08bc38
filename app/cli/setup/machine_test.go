package setup

import (
	"strings"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

func TestOnlyAYesChoosesTheMachine(t *testing.T) {
	offered := api.Engines{Present: []api.Engine{"podman", "machine"}, Default: "podman"}
	for name, test := range map[string]struct {
		engines      api.Engines
		flag         api.Engine
		typed        string
		told, wanted bool
	}{
		"a yes":           {engines: offered, typed: "y\n", told: true, wanted: true},
		"Enter":           {engines: offered, typed: "\n", told: true},
		"no terminal":     {engines: offered, told: true},
		"--engine":        {engines: offered, flag: "podman", typed: "y\n"},
		"a choice":        {engines: api.Engines{Present: offered.Present, Chosen: "podman"}, typed: "y\n"},
		"no KVM, or QEMU": {engines: api.Engines{Present: []api.Engine{"podman"}}, typed: "y\n"},
	} {
		c, printed := sessiontest.New(t, test.typed)
		c.In.Interactive, c.Engine = test.typed != "", test.flag
		wanted, err := wantsMachine(t.Context(), c, test.engines, c.In.Interactive)
		if told := strings.Contains(printed.Stderr.String(), "kernel"); err != nil || told != test.told || wanted != test.wanted {
			t.Errorf("%s: told %t, wanted %t, %v", name, told, wanted, err)
		}
	}
}
