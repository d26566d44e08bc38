package enginecontract

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"paddock/backend/engine/freeze"
	"paddock/backend/engine/podman"
	"paddock/backend/link"
)

// pauseFromInside pauses Podman's container as in WSL, where it has no cgroup and the service cannot signal its processes.
func pauseFromInside(s subject) {
	eng, isPodman := s.Complete.(*podman.Engine)
	if !isPodman {
		return // Docker's VMs all have a freezer
	}
	t, shared, inWSL := s.t, s.folder("/shared"), eng.Pauser
	inWSL.Look = func(context.Context, string) (freeze.State, error) { return freeze.State{Alive: true, InVM: true}, nil }
	spec := s.spec(shared)
	g := s.run(spec)
	ticks := func() int {
		content, _ := os.ReadFile(filepath.Join(shared.Source, "ticks"))
		return len(content)
	}
	defer must(g.Start(link.OpRun, link.Run{Argv: []string{"sh", "-c", "while echo >> /shared/ticks; do sleep 0.02; done"}}))(t).Close()
	eventually(t, "the first tick", func() bool { return ticks() > 0 })

	check(t, inWSL.Pause(ctx, spec.Name))
	before := ticks()
	equal(t, "paused", must(inWSL.Paused(ctx, spec.Name))(t), true)
	time.Sleep(100 * time.Millisecond)
	equal(t, "ticks while paused", ticks(), before)
	check(t, inWSL.Resume(ctx, spec.Name))
	eventually(t, "the same process to go on", func() bool { return ticks() > before })
	equal(t, "the link, after the pause", g.sh("echo alive"), "alive")
}
