package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

// runJob sets an image up and shows how it goes.
func (c *cli) runJob(ctx context.Context, request api.SetUpImage) error {
	job, err := c.SetUpImage(ctx, request)
	if err != nil {
		return err
	}
	return c.followJob(ctx, job)
}

// followJob shows a job until it ends. Ctrl-C cancels it.
func (c *cli) followJob(ctx context.Context, job api.Job) error {
	var display progress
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
		display.show(job)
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

// showDownload shows the pulls and the transfers that a sandbox waits for.
func (c *cli) showDownload(ctx context.Context, sandbox string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	displays := map[string]*progress{}
	go func() {
		defer close(done)
		_ = c.Watch(ctx, func(state api.State) bool { // the creation reports any failure
			for _, job := range state.Jobs {
				if job.Sandbox == sandbox && job.Error == nil {
					displays[job.ID] = cmp.Or(displays[job.ID], &progress{})
					displays[job.ID].show(job)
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

// progress draws a job on standard error: bars in a terminal, a line a second elsewhere.
type progress struct {
	steps    int   // announced
	logBytes int64 // printed
	barLines int   // to draw over
	lastLine time.Time
}

func (p *progress) show(job api.Job) {
	for ; p.steps < len(job.Steps) && job.Steps[p.steps].State != api.JobWaiting; p.steps++ {
		note("[%d/%d] %s", p.steps+1, len(job.Steps), visible.Text(job.Steps[p.steps].Title))
		p.barLines = 0
	}
	if job.Transfer != nil {
		p.showTransfer(*job.Transfer)
	}
	if job.Download != nil && p.steps == 1 {
		p.showBars(*job.Download)
	}
	fresh := job.Log[max(0, int64(len(job.Log))-(job.LogBytes-p.logBytes)):]
	if job.State == api.JobRunning { // whole lines only
		whole := strings.LastIndexByte(fresh, '\n') + 1
		job.LogBytes -= int64(len(fresh) - whole)
		fresh = fresh[:whole]
	}
	p.logBytes = job.LogBytes
	for line := range strings.Lines(fresh) {
		line = strings.TrimRight(line, "\r\n")
		note("      %s", visible.Text(line[strings.LastIndexByte(line, '\r')+1:]))
	}
}

func (p *progress) showBars(download api.Download) {
	overall := amount(download.Bytes, download.Total)
	switch {
	case download.Silent:
		overall = "The registry does not answer. Still trying; Ctrl-C stops."
	case len(download.Layers) == 0:
		return
	case download.SecondsLeft > 0:
		overall += fmt.Sprintf(" · %s/s · %s left", quantity.Size(download.BytesPerSecond), time.Duration(download.SecondsLeft)*time.Second)
	}
	if !isTerminal(os.Stderr) {
		if time.Since(p.lastLine) >= time.Second {
			p.lastLine = time.Now()
			note("      %s", overall)
		}
		return
	}
	lines := []string{overall}
	for _, layer := range download.Layers[:min(len(download.Layers), 15)] {
		const width = 24
		filled, state := int(width*layer.Bytes/max(layer.Total, 1)), amount(layer.Bytes, layer.Total)
		if layer.Complete {
			filled, state = width, "done"
		}
		lines = append(lines, fmt.Sprintf("%.6s %s%s %s", layer.ID, strings.Repeat("█", filled), strings.Repeat("░", width-filled), state))
	}
	fmt.Fprint(os.Stderr, strings.Repeat("\x1b[A", p.barLines)+"\x1b[J      "+strings.Join(lines, "\n      ")+"\n")
	p.barLines = len(lines)
}

func amount(bytes, total int64) string { return quantity.Size(bytes) + " of " + quantity.Size(total) }
