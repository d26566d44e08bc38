package doctor

import (
	"context"
	"os"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/text/quantity"
	"paddock/tests/commandtest"
)

// computerWith has those programs, and the files and variables that facts holds.
func computerWith(goos string, facts map[string]string, programs ...string) (Computer, *commandtest.Runner) {
	runner := commandtest.With(programs...)
	return Computer{
		OS: goos, UID: 1000, User: "me", Size: machine.Size{CPUs: 8, Memory: 16 * quantity.GB}, Runner: runner,
		Getenv: func(name string) string { return facts[name] }, Restart: func(context.Context) error { return nil },
		ReadFile: func(path string) ([]byte, error) {
			if content, ok := facts[path]; ok {
				return []byte(content), nil
			}
			return nil, os.ErrNotExist
		},
	}, runner
}

// healthy is a rootless Podman on cgroup v2.
func healthy() outcome {
	return outcome{
		own: true, info: engine.Info{Name: "Podman", Rootless: true, Storage: "/home/me/storage"},
		caps: api.Check{ID: "limits", Status: api.OK}, image: api.Check{ID: "image"},
		setup: &engine.Setup{
			Driver: "overlay", DriverFile: "/home/me/storage.conf", Runtime: "crun",
			Cgroups: "v2", CgroupManager: "systemd", Controllers: []string{"cpu", "memory", "pids"},
		},
	}
}

// check is the zero value if there is none with that id.
func check(t *testing.T, c Computer, s outcome, id string) api.Check {
	for _, f := range c.examine(t.Context(), s) {
		if f.ID == id {
			if f.remedy != nil {
				f.Remedy = c.offer(t.Context(), f.remedy)
			}
			return f.Check
		}
	}
	return api.Check{}
}

// expect wants a remedy with that id, or none for "", and those words in the check.
func expect(t *testing.T, got api.Check, status api.CheckStatus, remedy string, words ...string) {
	t.Helper()
	offered := api.Remedy{}
	if got.Remedy != nil {
		offered = *got.Remedy
	}
	text := strings.Join([]string{got.Detail, got.Fix, offered.Command, offered.Caution}, "\n")
	if got.Status != status || offered.ID != remedy {
		t.Errorf("got %q with the remedy %q, want %q with %q:\n%s", got.Status, offered.ID, status, remedy, text)
	}
	for _, part := range words {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
