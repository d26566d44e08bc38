//go:build unix

package sandbox_test

import (
	"os"
	"path/filepath"
	"testing"

	"paddock/backend/api"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
)

func TestAnEphemeralSandboxThatIsStoppedFromOutsideGoesAndItsWorkspaceStays(t *testing.T) {
	r := newRig(t)
	s := r.create("shop", func(request *api.CreateSandbox) { request.Folders = nil })
	r.change(s, api.ChangeSandbox{ChangeLifetime: api.ChangeLifetime{Ephemeral: new(true)}})
	r.run(s, "echo mine > made")
	made := filepath.Join(s.Workdir(), "made")
	must(0, r.engine.Stop(t.Context(), s.Container()))
	r.await("it is gone", func() bool { return len(r.List()) == 0 })
	r.noContainers()
	if _, err := os.Stat(made); err != nil {
		t.Error(err)
	}
}

func TestASandboxIsNotIdleWhileItsRequestWaits(t *testing.T) {
	r := newRig(t)
	s := r.create("shop", func(request *api.CreateSandbox) { request.Approval = api.ApprovalAlways })
	answered := async(func() error {
		return failure(sandbox.Of[*commands.Feature](s).ExecTool(t.Context(), "A test", api.ExecArgs{Command: "true"}, func(string) {}))
	})
	r.await("it asks", s.HasCard)
	r.change(s, idleFor("1s"))
	// One that nobody uses shows that the time has run out.
	r.change(r.create("unused"), idleFor("2s"))
	r.awaitState("unused", api.Stopped)
	if state := s.Describe().State; state != api.Running {
		t.Fatalf("it is %s", state)
	}

	must(r.Approvals.Answer(r.Approvals.Waiting()[0].ID, api.Answer{Verdict: api.Deny}, "a test"))
	must(0, answered())
	if note := r.awaitState("shop", api.Stopped).StopNote; note != "It stopped after being idle for 1 s." {
		t.Errorf("its note is %q", note)
	}
	r.change(s, idleFor("off"))
	if started := must(s.Start(t.Context())); started.State != api.Running || started.StopNote != "" {
		t.Errorf("after a start it is %s: %q", started.State, started.StopNote)
	}
}
