package notice

import (
	"testing"

	"paddock/backend/api"
)

func TestATurnIsToldAsItEnded(t *testing.T) {
	for _, test := range []struct {
		state   api.SandboxState
		outcome api.AgentOutcome
		want    string
	}{
		{api.Running, api.AgentDone, "shop: the agent has finished"},
		{api.Running, api.AgentFailed, "shop: the agent has failed"},
		{api.Running, api.AgentInterrupted, ""},
		{api.Stopped, api.AgentFailed, ""},
		{api.Failed, api.AgentFailed, "shop: the agent has failed"},
	} {
		sandbox := api.Sandbox{Name: "shop", State: test.state, AgentStatus: &api.AgentStatus{State: api.AgentFinished, Outcome: test.outcome}}
		if got := Turn(sandbox, nil); got != test.want {
			t.Errorf("%s and %s: got %q, want %q", test.state, test.outcome, got, test.want)
		}
	}
}
