// Package progress tracks long work that a person watches: its steps, its log and its end.
package progress

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"

	"paddock/backend/api"
)

const keptLog = 16 << 10

// Job is the running side of an api.Job. Writing to it adds to its log.
type Job struct {
	cancel  context.CancelFunc
	ended   chan struct{}
	changed func()

	mu    sync.Mutex // guards state
	state api.Job
}

// New returns a running Job whose steps all wait. It calls changed after each change.
func New(sandbox string, steps []string, cancel context.CancelFunc, changed func()) *Job {
	j := &Job{cancel: cancel, ended: make(chan struct{}), changed: changed}
	j.state = api.Job{ID: strings.ToLower(rand.Text()[:8]), Sandbox: sandbox, State: api.JobRunning}
	for _, title := range steps {
		j.state.Steps = append(j.state.Steps, api.Step{Title: title, State: api.JobWaiting})
	}
	return j
}

// Update makes a change that no Snapshot sees half of, and announces it.
func (j *Job) Update(change func()) {
	j.mu.Lock()
	change()
	j.mu.Unlock()
	j.changed()
}

// Advance ends the running step and starts the next.
func (j *Job) Advance() {
	j.Update(func() {
		j.endStep(api.JobDone)
		if next := slices.IndexFunc(j.state.Steps, func(step api.Step) bool { return step.State == api.JobWaiting }); next >= 0 {
			j.state.Steps[next].State = api.JobRunning
		}
	})
}

func (j *Job) endStep(state api.JobState) {
	for i, step := range j.state.Steps {
		if step.State == api.JobRunning {
			j.state.Steps[i].State = state
		}
	}
}

// Finish ends the job, whose work ran under ctx.
func (j *Job) Finish(ctx context.Context, err error) {
	j.Update(func() {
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

func (j *Job) Write(text []byte) (int, error) {
	j.Update(func() {
		log := j.state.Log + strings.ToValidUTF8(string(text), "?")
		j.state.LogBytes += int64(len(log) - len(j.state.Log))
		j.state.Log = strings.ToValidUTF8(log[max(0, len(log)-keptLog):], "")
	})
	return len(text), nil
}

// Stop cancels the job, and returns once it has finished.
func (j *Job) Stop() {
	j.cancel()
	<-j.ended
}

// Snapshot describes the job. Each of the additions may add what Update guards for its caller.
func (j *Job) Snapshot(additions ...func(*api.Job)) api.Job {
	j.mu.Lock()
	defer j.mu.Unlock()
	state := j.state
	state.Steps = slices.Clone(state.Steps)
	for _, add := range additions {
		add(&state)
	}
	return state
}
