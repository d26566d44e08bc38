package progress

import (
	"cmp"
	"context"
	"slices"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// FollowJob shows a job until it ends. Ctrl-C cancels it.
func FollowJob(ctx context.Context, c *session.Session, job api.Job) error {
	shown := display{out: c.Out}
	defer c.Out.Status.Wait("Working")()
	err := c.Watch(ctx, func(state api.State) bool {
		if state.Remedy != nil {
			state.Jobs = append(state.Jobs, *state.Remedy)
		}
		at := slices.IndexFunc(state.Jobs, func(other api.Job) bool { return other.ID == job.ID })
		if at < 0 {
			job.State = api.JobCancelled // another set-up took its place
			return false
		}
		job = state.Jobs[at]
		shown.show(job)
		return job.State == api.JobRunning
	})
	switch {
	case ctx.Err() != nil:
		_ = c.CancelJob(context.WithoutCancel(ctx), job.ID) // it may have ended
		return ctx.Err()
	case err != nil:
		return err
	case job.Error != nil:
		return job.Error
	case job.State == api.JobCancelled:
		return context.Canceled
	}
	return nil
}

// ShowDownload shows the pulls, the transfers and the cluster that a sandbox waits for.
func ShowDownload(ctx context.Context, c *session.Session, sandbox string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	displays, told := map[string]*display{}, ""
	go func() {
		defer close(done)
		_ = c.Watch(ctx, func(state api.State) bool { // the creation reports any failure
			for _, job := range state.Jobs {
				if job.Sandbox == sandbox && job.Error == nil {
					displays[job.ID] = cmp.Or(displays[job.ID], &display{out: c.Out})
					displays[job.ID].show(job)
				}
			}
			for _, s := range state.Sandboxes {
				if s.Name == sandbox && s.State == api.Preparing && s.Reason != "" && s.Reason != told {
					told = s.Reason
					c.Out.Note("%s", visible.Text(told))
				}
			}
			return true
		})
	}()
	return func() {
		cancel()
		<-done
	}
}

// ShowTransfers shows the files that move between this computer and a sandbox on a remote.
func ShowTransfers(ctx context.Context, c *session.Session, sandbox string) (stop func()) {
	if !c.IsRemote() {
		return func() {}
	}
	return ShowDownload(ctx, c, sandbox)
}
