package image

import (
	"context"
	"time"

	"paddock/backend/api"
	tracked "paddock/backend/internal/progress"
)

// job is one that may download an image.
type job struct {
	*tracked.Job
	download *meter // changed only within Update
	agent    string // that it installs, unless it is set-up
}

func newJob(sandbox string, steps []string, cancel context.CancelFunc, changed func()) *job {
	return &job{Job: tracked.New(sandbox, steps, cancel, changed)}
}

func (j *job) snapshot() api.Job {
	return j.Snapshot(func(state *api.Job) {
		if state.Agent = j.agent; j.download != nil {
			state.Download = j.download.read(time.Now(), state.State == api.JobRunning)
		}
	})
}
