package sandboxes

import (
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

func TestOnlyCapsThatHoldAreListed(t *testing.T) {
	cpus, memory := api.Limit{Value: 1.5, Held: api.Enforced}, api.Limit{Value: 4 << 30, Held: api.Enforced}
	loose, disk := api.Limit{Value: 2, Held: api.NotHeld}, api.Limit{Value: 20 << 30, Held: api.Watched}
	for want, sandbox := range map[string]api.Sandbox{
		"1.5 CPU, 4 GB": {Limits: api.Limits{CPUs: cpus, Memory: memory}},
		"4 GB":          {Limits: api.Limits{CPUs: loose, Memory: memory}},
		"not enforced, disk 20 GB (pauses at the cap)": {Limits: api.Limits{CPUs: loose, Disk: disk}},
		"not isolated": {Isolation: api.Host, Limits: api.Limits{CPUs: cpus}},
	} {
		if got := describeCaps(sandbox); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyACapThatWasAskedForIsWarnedOf(t *testing.T) {
	c, printed := sessiontest.New(t, "")
	loose := api.Limit{Held: api.NotHeld, Reason: "It needs cgroup v2."}
	warnUncapped(c.Out, api.ChangeCaps{Memory: 1 << 30, Pids: 10}, api.Sandbox{Limits: api.Limits{CPUs: loose, Memory: loose}})
	if got := printed.Stderr.String(); got != "The memory cap is not enforced. It needs cgroup v2.\n" {
		t.Errorf("got %q", got)
	}
}
