package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

func capFlags(cmd *cobra.Command, cpus *float64, memory, pids, disk *int64) {
	flags := cmd.Flags()
	flags.Var(positive("CORES", cpus, quantity.Number), "cpus", "cap the processor time, such as 1.5")
	flags.Var(positive("SIZE", memory, quantity.Bytes), "memory", "cap the memory and swap together, such as 4g")
	flags.Var(positive("COUNT", pids, func(text string) (int64, error) {
		count, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if err != nil {
			return 0, fmt.Errorf("write a whole number, such as 512")
		}
		return count, nil
	}), "pids", "cap the processes and threads")
	flags.Var(positive("SIZE", disk, quantity.Bytes), "disk", "pause it once it takes this much disk, such as 20g")
}

// warnUncapped says which of the caps that were asked for do not hold.
func warnUncapped(asked api.ChangeCaps, s api.Sandbox) {
	warn := func(what string, asked bool, limit api.Limit) {
		if asked && limit.Held == api.NotHeld {
			note("The %s cap is not enforced. %s", what, limit.Reason)
		}
	}
	warn("CPU", asked.CPUs > 0, s.Limits.CPUs)
	warn("memory", asked.Memory > 0, s.Limits.Memory)
	warn("process", asked.Pids > 0, s.Limits.Pids)
	warn("disk", asked.Disk > 0, s.Limits.Disk)
	if s.State == api.Paused {
		note("%s", s.Reason)
	}
}

// describeChange lists the caps, if any was changed.
func describeChange(asked api.ChangeCaps, s api.Sandbox) string {
	if asked == (api.ChangeCaps{}) {
		return ""
	}
	text := fmt.Sprintf(", %g CPU, %s memory, %.0f processes", s.Limits.CPUs.Value, quantity.Size(int64(s.Limits.Memory.Value)), s.Limits.Pids.Value)
	if s.Limits.Disk.Value > 0 {
		text += ", " + quantity.Size(int64(s.Limits.Disk.Value)) + " disk"
	}
	return text
}

func describeCaps(s api.Sandbox) string {
	if s.Isolation == api.Host {
		return "not isolated"
	}
	var caps []string
	if s.Limits.CPUs.Held == api.Enforced {
		caps = append(caps, fmt.Sprintf("%g CPU", s.Limits.CPUs.Value))
	}
	if s.Limits.Memory.Held == api.Enforced {
		caps = append(caps, quantity.Size(int64(s.Limits.Memory.Value)))
	}
	if len(caps) == 0 {
		caps = append(caps, "not enforced")
	}
	if s.Limits.Disk.Held == api.Watched {
		caps = append(caps, quantity.Size(int64(s.Limits.Disk.Value))+" disk watched")
	}
	return strings.Join(caps, ", ")
}
