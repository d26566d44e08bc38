package remotecopy

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/internal/progress"
)

const (
	// A transfer that has broken off is tried again for this long.
	patience   = 30 * time.Second
	retryPause = 250 * time.Millisecond
	newsPause  = 100 * time.Millisecond
)

// transferJob is a job that moves files, with a step for each folder.
type transferJob struct {
	*progress.Job
	remote string

	transfer    api.Transfer // guarded by the job
	moved, told atomic.Int64 // bytes of this step; when the last news went out
}

// each moves the files of those copies as a job, which is in the state while it lasts. The title takes a folder and the remote.
func (v view) each(
	ctx context.Context, entries []entry, title string, move func(context.Context, copies.Copy, *transferJob) error,
) (err error) {
	if len(entries) == 0 {
		return nil
	}
	var steps []string
	for _, e := range entries {
		steps = append(steps, fmt.Sprintf(title, e.Folder, v.remote))
	}
	ctx, cancel := context.WithCancel(ctx)
	t := &transferJob{Job: progress.New(v.name, steps, cancel, v.changed), remote: v.remote}
	v.mu.Lock()
	v.trips = append(v.trips, t)
	v.mu.Unlock()
	for _, e := range entries {
		if err == nil {
			err = t.step(ctx, e.Folder, func() error { return move(ctx, v.copyOf(e, t), t) })
		}
	}
	v.mu.Lock()
	v.trips = slices.DeleteFunc(v.trips, func(other *transferJob) bool { return other == t })
	v.mu.Unlock()
	t.Finish(ctx, err)
	return err
}

func (m *Manager) running() []*transferJob {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.trips)
}

// Jobs describes the transfers that are under way.
func (m *Manager) Jobs() (jobs []api.Job) {
	for _, t := range m.running() {
		jobs = append(jobs, t.Snapshot(func(described *api.Job) {
			transfer := t.transfer
			transfer.Bytes = t.moved.Load()
			if transfer.Total > 0 {
				transfer.Total = max(transfer.Total, transfer.Bytes)
			}
			described.Location, described.Transfer = t.remote, &transfer
		}))
	}
	return jobs
}

// Cancel ends a transfer, and reports whether there is one with that id. What has arrived is kept for the next attempt.
func (m *Manager) Cancel(id string) bool {
	for _, t := range m.running() {
		if t.Snapshot().ID == id {
			t.Stop()
			return true
		}
	}
	return false
}

// step moves one folder's files. Move must be safe to repeat, as it is after the connection has broken.
func (t *transferJob) step(ctx context.Context, folder string, move func() error) error {
	t.moved.Store(0)
	t.Update(func() { t.transfer = api.Transfer{Folder: folder} })
	t.Advance()
	var deadline time.Time
	for reached := int64(0); ; {
		err := move()
		moved := t.moved.Load()
		if api.HasCode(err, api.CodeLost) && (deadline.IsZero() || moved > reached) {
			deadline, reached = time.Now().Add(patience), moved
		}
		// A server that is away says that it is unavailable. So does one whose disk is full, but that has been talked to.
		if deadline.IsZero() || !api.HasCode(err, api.CodeLost) && (!api.HasCode(err, api.CodeUnavailable) || moved > reached) {
			return err
		}
		if time.Now().After(deadline) {
			return api.Errorf(api.CodeUnavailable, "The transfer of %s broke off. %s", folder, api.AsError(err).Message).
				Then("Do the same again once %s is back: it goes on where it stopped.", t.remote)
		}
		t.Update(func() { t.transfer.Lost = true })
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Expect makes a job a copies.Meter.
func (t *transferJob) Expect(bytes int64) {
	t.Update(func() { t.transfer.Total, t.transfer.Lost = t.moved.Load()+bytes, false })
}

// Moved gives news a few times a second.
func (t *transferJob) Moved(bytes int64) {
	t.moved.Add(bytes)
	if now, last := time.Now().UnixNano(), t.told.Load(); now-last > int64(newsPause) && t.told.CompareAndSwap(last, now) {
		t.Update(func() {})
	}
}

// meter is the job, or with none a meter that nobody reads.
func (t *transferJob) meter() copies.Meter {
	if t == nil {
		return unmetered{}
	}
	return t
}

type unmetered struct{}

func (unmetered) Expect(int64) {}
func (unmetered) Moved(int64)  {}
