package doctor

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/internal/progress"
)

// Apply starts a remedy. It checks again first, so that nothing runs but what is
// still called for, and is what the person saw.
func (c *Checker) Apply(ctx context.Context, request api.ApplyRemedy) (api.Job, error) {
	c.applying.Lock()
	defer c.applying.Unlock()
	if running := c.Job(); running != nil && running.State == api.JobRunning {
		return api.Job{}, api.Errorf(api.CodeConflict, "Another fix is under way.").Then("Wait for it, or cancel it.")
	}
	findings := c.examine(ctx, request.Endpoint)
	at := slices.IndexFunc(findings, func(f *finding) bool { return f.remedy != nil && f.remedy.id == request.ID })
	switch {
	case ctx.Err() != nil:
		return api.Job{}, ctx.Err()
	case at < 0:
		return api.Job{}, api.Errorf(api.CodeNotFound, "No check offers the fix %.60q now.", request.ID).
			Then("Check again, to see those that are offered.")
	case findings[at].Remedy.Digest != request.Digest:
		return api.Job{}, api.Errorf(api.CodeConflict, "The fix is no longer the one that you were shown.").Then("Check again, and read it anew.")
	case findings[at].Remedy.Asks == api.AsksTerminal:
		return api.Job{}, api.Errorf(api.CodeForbidden, "That takes root, and Paddock has no way to ask for your password here.").
			Then("Run its command in a terminal of that computer, and check again.")
	}
	return c.start(context.WithoutCancel(ctx), findings[at].remedy), nil
}

func (c *Checker) start(ctx context.Context, fix *remedy) api.Job {
	var titles []string
	for _, s := range fix.steps {
		titles = append(titles, s.title)
	}
	ctx, cancel := context.WithCancel(ctx)
	j := progress.New("", titles, cancel, c.changed)
	c.job.Store(j)
	j.Advance()
	go func() {
		var err error
		for i := 0; i < len(fix.steps) && err == nil; i++ {
			if i > 0 {
				j.Advance()
			}
			if err = ctx.Err(); err == nil {
				err = c.computer().take(ctx, fix.steps[i], fix.elevation, j)
			}
		}
		j.Finish(ctx, err)
	}()
	return j.Snapshot()
}

func (c *Checker) changed() {
	if c.Changed != nil {
		c.Changed()
	}
}

// Job is the latest remedy's, or nil. A service need not have a Checker.
func (c *Checker) Job() *api.Job {
	if c == nil {
		return nil
	}
	if j := c.job.Load(); j != nil {
		return new(j.Snapshot())
	}
	return nil
}

// Cancel interrupts the remedy whose job that is, and returns once it has ended. It is false for any other job.
func (c *Checker) Cancel(id string) bool {
	j := c.job.Load()
	if j == nil || j.Snapshot().ID != id {
		return false
	}
	j.Stop()
	return true
}

// Close interrupts a remedy that runs.
func (c *Checker) Close() {
	if j := c.job.Load(); j != nil {
		j.Stop()
	}
}
