package image

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/boot"
)

const keptLog = 16 << 10

// job is the running side of an api.Job. Writing to it adds to its log.
type job struct {
	cancel  context.CancelFunc
	ended   chan struct{}
	changed func()

	mu       sync.Mutex // guards all below
	state    api.Job
	download *meter
}

func newJob(sandbox string, steps []string, cancel context.CancelFunc, changed func()) *job {
	j := &job{cancel: cancel, ended: make(chan struct{}), changed: changed, state: api.Job{ID: boot.NewID(), Sandbox: sandbox, State: api.JobRunning}}
	for _, title := range steps {
		j.state.Steps = append(j.state.Steps, api.Step{Title: title, State: api.JobWaiting})
	}
	return j
}

func (j *job) update(change func()) {
	j.mu.Lock()
	change()
	j.mu.Unlock()
	j.changed()
}

// advance ends the running step and starts the next.
func (j *job) advance() {
	j.update(func() {
		j.endStep(api.JobDone)
		if next := slices.IndexFunc(j.state.Steps, func(step api.Step) bool { return step.State == api.JobWaiting }); next >= 0 {
			j.state.Steps[next].State = api.JobRunning
		}
	})
}

func (j *job) endStep(state api.JobState) {
	for i, step := range j.state.Steps {
		if step.State == api.JobRunning {
			j.state.Steps[i].State = state
		}
	}
}

func (j *job) finish(ctx context.Context, err error) {
	j.update(func() {
		switch {
		case err == nil:
			j.state.State = api.JobDone
		case errors.Is(ctx.Err(), context.Canceled):
			j.state.State = api.JobCancelled
		default:
			j.state.State, j.state.Error = api.JobFailed, api.AsError(err)
		}
		j.endStep(j.state.State)
	})
	j.cancel()
	close(j.ended)
}

func (j *job) Write(text []byte) (int, error) {
	j.update(func() {
		log := j.state.Log + strings.ToValidUTF8(string(text), "?")
		j.state.LogBytes += int64(len(log) - len(j.state.Log))
		j.state.Log = strings.ToValidUTF8(log[max(0, len(log)-keptLog):], "")
	})
	return len(text), nil
}

func (j *job) snapshot() api.Job {
	j.mu.Lock()
	defer j.mu.Unlock()
	state := j.state
	state.Steps = slices.Clone(state.Steps)
	if j.download != nil {
		state.Download = j.download.read(time.Now(), state.State == api.JobRunning)
	}
	return state
}
