package sandboxes

import (
	"fmt"

	"paddock/app/cli/internal/output"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

// warnUncapped says which of the caps that were asked for do not hold.
func warnUncapped(out *output.Printer, asked api.ChangeCaps, s api.Sandbox) {
	warn := func(what string, asked bool, limit api.Limit) {
		if asked && limit.Held == api.NotHeld {
			out.Note("The %s cap is not enforced. %s", what, limit.Reason)
		}
	}
	warn("CPU", asked.CPUs > 0, s.Limits.CPUs)
	warn("memory", asked.Memory > 0, s.Limits.Memory)
	warn("process", asked.Pids > 0, s.Limits.Pids)
	warn("disk", asked.Disk > 0, s.Limits.Disk)
	if s.State == api.Paused {
		out.Note("%s", s.Reason)
	}
}

// describeChange lists the caps, if any was changed.
func describeChange(asked api.ChangeCaps, s api.Sandbox) string {
	if asked == (api.ChangeCaps{}) {
		return ""
	}
	text := fmt.Sprintf(", %g CPU, %s memory, %.0f processes", s.Limits.CPUs.Value, quantity.Size(int64(s.Limits.Memory.Value)),
		s.Limits.Pids.Value)
	if s.Limits.Disk.Value > 0 {
		text += ", " + quantity.Size(int64(s.Limits.Disk.Value)) + " disk"
	}
	return text
}
