package progress

import (
	"fmt"
	"strings"
	"time"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

// display draws a job on standard error: bars in a terminal, a line a second elsewhere.
type display struct {
	out      *output.Printer
	steps    int   // announced
	logBytes int64 // printed
	barLines int   // to draw over
	lastLine time.Time
}

func (p *display) show(job api.Job) {
	for ; p.steps < len(job.Steps) && job.Steps[p.steps].State != api.JobWaiting; p.steps++ {
		p.out.Note("[%d/%d] %s", p.steps+1, len(job.Steps), visible.Text(job.Steps[p.steps].Title))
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
		p.out.Note("      %s", visible.Text(line[strings.LastIndexByte(line, '\r')+1:]))
	}
}

func (p *display) showBars(download api.Download) {
	overall := amount(download.Bytes, download.Total)
	switch {
	case download.Silent:
		overall = "The registry does not answer. Still trying; Ctrl-C stops."
	case len(download.Layers) == 0:
		return
	case download.SecondsLeft > 0:
		overall += fmt.Sprintf(" · %s/s · %s left", quantity.Size(download.BytesPerSecond), time.Duration(download.SecondsLeft)*time.Second)
	}
	if !terminal.Is(p.out.Stderr) {
		if time.Since(p.lastLine) >= time.Second {
			p.lastLine = time.Now()
			p.out.Note("      %s", overall)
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
	fmt.Fprint(p.out.Stderr, strings.Repeat("\x1b[A", p.barLines)+"\x1b[J      "+strings.Join(lines, "\n      ")+"\n")
	p.barLines = len(lines)
}

func amount(bytes, total int64) string { return quantity.Size(bytes) + " of " + quantity.Size(total) }

func (p *display) showTransfer(transfer api.Transfer) {
	line := amount(transfer.Bytes, transfer.Total)
	switch {
	case transfer.Lost:
		line = "The connection was lost. Still trying; Ctrl-C stops."
	case transfer.Total == 0:
		return
	}
	if terminal.Is(p.out.Stderr) {
		fmt.Fprint(p.out.Stderr, strings.Repeat("\x1b[A", p.barLines)+"\x1b[J      "+line+"\n")
		p.barLines = 1
	} else if time.Since(p.lastLine) >= time.Second {
		p.lastLine = time.Now()
		p.out.Note("      %s", line)
	}
}
