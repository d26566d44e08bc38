// Package caps chooses, changes and reads back a sandbox's caps on processors, memory and processes, and checks its disk cap.
package caps

import (
	"cmp"
	"context"
	"runtime"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

// Bounds and defaults. The minimums leave room for the guest.
const (
	minCPUs     = 0.1
	minMemory   = 64 * quantity.MB
	minPids     = 64
	maxPids     = 1 << 20
	defaultPids = 4096
	minDisk     = 16 * quantity.MB
	maxDisk     = 100 * quantity.TB
	defaultDisk = 20 * quantity.GB

	watchedReason = "No quota holds it: Paddock pauses the sandbox once it finds the cap reached, so a fast writer goes beyond it."
)

// Machine says what the engine at endpoint can give a sandbox.
func Machine(ctx context.Context, engines *sandbox.Engines, isolation api.Isolation, endpoint string) (api.Machine, error) {
	if isolation == api.Host {
		return api.Machine{CPUs: runtime.NumCPU()}, engines.CheckHost()
	}
	on, err := engines.Describe(ctx, endpoint)
	return machineOf(on.Info), err
}

func machineOf(info engine.Info) api.Machine {
	const step = 256 * quantity.MB
	has := api.Machine{
		CPUs: info.CPUs, Memory: info.Memory, MinMemory: minMemory, Disk: info.FreeDisk, DefaultDisk: defaultDisk,
		DefaultCPUs: float64(min(info.CPUs, 4)), DefaultMemory: max(step, min(info.Memory/2/step*step, 4*quantity.GB)),
	}
	has.DefaultCPUs, has.DefaultMemory = cmp.Or(info.Defaults.CPUs, has.DefaultCPUs), cmp.Or(info.Defaults.Memory, has.DefaultMemory)
	if info.IgnoresCaps {
		has.Uncapped = info.Uncapped
	}
	return has
}

// Defaults are the caps of a sandbox that asks for none.
func Defaults(has api.Machine) api.ChangeCaps {
	return api.ChangeCaps{CPUs: has.DefaultCPUs, Memory: has.DefaultMemory, Pids: defaultPids, Disk: has.DefaultDisk}
}

// Of returns the caps that a record asks for.
func Of(record store.Sandbox) link.Caps {
	return link.Caps{CPUs: record.Limits.CPUs.Value, Memory: int64(record.Limits.Memory.Value), Pids: int64(record.Limits.Pids.Value)}
}

// over fills in what a request leaves out.
func over(base link.Caps, asked api.ChangeCaps) link.Caps {
	return link.Caps{CPUs: cmp.Or(asked.CPUs, base.CPUs), Memory: cmp.Or(asked.Memory, base.Memory), Pids: cmp.Or(asked.Pids, base.Pids)}
}

func diskLimit(bytes int64) api.Limit {
	return api.Limit{Value: float64(bytes), Held: api.Watched, Reason: watchedReason}
}

// volumeLimit is how a disk cap holds that is the size of a volume. Some storage rounds that up to a gigabyte, and some ignores it.
func volumeLimit(asked float64, size int64) api.Limit {
	if size > 0 && float64(size) <= asked+float64(quantity.GB) {
		return api.Limit{Value: asked, Held: api.Enforced}
	}
	return api.Limit{Value: asked, Held: api.NotHeld, Reason: "The storage class sets no quota, so its volume can outgrow the disk cap."}
}

func check(caps link.Caps, has api.Machine) error {
	switch {
	case caps.CPUs < minCPUs || caps.CPUs > float64(has.CPUs):
		return api.Errorf(api.CodeInvalid, "A CPU cap of %g cores is not possible: the engine has %d.", caps.CPUs, has.CPUs).
			Then("Choose between %g and %d.", minCPUs, has.CPUs)
	case caps.Memory < minMemory || caps.Memory > has.Memory:
		return api.Errorf(api.CodeInvalid, "A memory cap of %s is not possible: the engine has %s.",
			quantity.Size(caps.Memory), quantity.Size(has.Memory)).Then("Choose at least %s, and less than that.", quantity.Size(minMemory))
	case caps.Pids < minPids || caps.Pids > maxPids:
		return api.Errorf(api.CodeInvalid, "A cap of %d processes is not possible.", caps.Pids).
			Then("Choose between %d and %d.", minPids, maxPids)
	}
	return nil
}

// checkDisk takes 0 for a cap that was left out.
func checkDisk(bytes int64) error {
	if bytes != 0 && (bytes < minDisk || bytes > maxDisk) {
		return api.Errorf(api.CodeInvalid, "A disk cap of %s is not possible.", quantity.Size(bytes)).
			Then("Choose between %s and %s.", quantity.Size(minDisk), quantity.Size(maxDisk))
	}
	return nil
}
