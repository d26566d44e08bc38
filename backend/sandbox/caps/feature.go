package caps

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/internal/cgroup"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

// Feature is one sandbox's caps.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	// SetDisk hands a disk cap to whatever watches it.
	SetDisk func(bytes int64) error

	// resized is true from a change of a running container's caps until they are read back.
	resized bool
	// before is how they held until that change, which has marked them as not enforced.
	before api.Limits
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	if !f.Sandbox.Can().Cap {
		if request.CPUs != 0 || request.Memory != 0 || request.Pids != 0 || request.Disk != 0 || request.Image != "" {
			return api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no caps and no image.").Then("Leave them out, or use a container.")
		}
		record.Uncapped = "Without a container nothing is capped."
	}
	record.Limits = launch.CompareCaps(link.Caps{}, link.Caps{}, record.Uncapped)
	return nil
}

// Fit fills in the defaults, and refuses a cap that the engine cannot give.
func (f *Feature) Fit(_ context.Context, request api.CreateSandbox, record *store.Sandbox, on sandbox.Engine) error {
	has, asked := machineOf(on.Info), api.ChangeCaps{CPUs: request.CPUs, Memory: request.Memory, Pids: request.Pids}
	caps := over(link.Caps{CPUs: has.DefaultCPUs, Memory: has.DefaultMemory, Pids: defaultPids}, asked)
	record.Uncapped = on.Info.Uncapped + " " + on.Info.UncappedFix
	record.Limits = launch.CompareCaps(caps, link.Caps{}, "It has not started yet.")
	record.Limits.Disk = diskLimit(cmp.Or(request.Disk, has.DefaultDisk))
	return cmp.Or(check(caps, has), checkDisk(request.Disk))
}

// Prepare implements sandbox.Feature.
func (f *Feature) Prepare(_ context.Context, spec *engine.Spec) error {
	spec.Caps, spec.Disk = Of(f.Sandbox.Record()), int64(f.Sandbox.Record().Limits.Disk.Value)
	// Half, as on any Linux. What is in it counts against the cap and cannot be reclaimed, so a full one must leave room to run.
	spec.SharedMemory = spec.Caps.Memory / 2
	return nil
}

// Linked implements sandbox.Feature.
func (f *Feature) Linked(ctx context.Context, l *sandbox.Link) error {
	return f.readBack(ctx, l.Caps, l.NewGuest)
}

// Apply implements sandbox.Feature.
func (f *Feature) Apply(ctx context.Context, l *sandbox.Link) error {
	if !f.resized {
		return nil
	}
	return f.readBack(ctx, l.Caps, false)
}

// readBack stores how the caps hold, given what the guest shows. Once an agent may have touched that, it takes a second witness.
func (f *Feature) readBack(ctx context.Context, shown link.Caps, trusted bool) error {
	s, record := f.Sandbox, f.Sandbox.Record()
	limits := launch.CompareCaps(Of(record), shown, record.Uncapped)
	if !trusted && s.Can().Cap {
		// Where the computer cannot see the kernel's files, that is the reading from before any agent ran.
		witnessed := record.Limits
		if f.resized {
			witnessed = f.before
		}
		if at, err := s.Locate(ctx); err == nil {
			if seen, visible := cgroup.CapsInside(at.First); visible {
				witnessed = launch.CompareCaps(Of(record), seen, record.Uncapped)
			}
		}
		limits = launch.ConfirmCaps(limits, witnessed)
	}
	if volumes, err := sandbox.Ability[engine.Volumes](ctx, s); err == nil {
		size, _, _ := volumes.Room(ctx, s.Container()) // an unknown one is no quota
		limits.Disk = volumeLimit(record.Limits.Disk.Value, size)
	} else if record.Limits.Disk.Value > 0 {
		limits.Disk = diskLimit(int64(record.Limits.Disk.Value))
	}
	if f.resized = false; limits == record.Limits {
		return nil
	}
	return s.Save(func(r *store.Sandbox) { r.Limits = limits })
}

// Plan changes a running sandbox's caps at once where its engine can, and else from its next start.
func (f *Feature) Plan(ctx context.Context, c *sandbox.Change) error {
	switch {
	case c.ChangeCaps == api.ChangeCaps{}:
		return nil
	case !f.Sandbox.Can().Cap:
		return api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no caps.").Then("Make another one, in a container.")
	}
	if err := checkDisk(c.Disk); err != nil {
		return err
	}
	if c.Disk != 0 && f.Sandbox.Can().Apart {
		if float64(c.Disk) != c.Before.Record.Limits.Disk.Value {
			return api.Errorf(api.CodeInvalid, "On a cluster the disk cap is the size of the sandbox's volume, which Paddock cannot change.").
				Then("Make another sandbox, with --disk.")
		}
	} else if c.Disk != 0 {
		c.Edit(func(r *store.Sandbox) { r.Limits.Disk = diskLimit(c.Disk) })
		c.At(sandbox.Applied, func(context.Context) error { return f.SetDisk(c.Disk) }) // last, as a lower cap may pause it
	}
	old := Of(c.Before.Record)
	caps := over(old, c.ChangeCaps)
	if caps == old {
		return nil
	}
	c.Edit(func(r *store.Sandbox) { want(r, caps) })
	c.At(sandbox.BeforeStore, func(ctx context.Context) error { return f.resize(ctx, c, caps) })
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	on, err := f.Sandbox.Manager.Engines.Describe(ctx, c.Wanted.Endpoint)
	if err != nil {
		return err
	}
	if err := check(caps, machineOf(on.Info)); err != nil {
		return err
	}
	return checkMemoryFits(ctx, c.Before, caps.Memory)
}

// want sets caps that do not count as enforced until they are read back.
func want(r *store.Sandbox, caps link.Caps) {
	limits := &r.Limits
	values := map[*api.Limit]float64{&limits.CPUs: caps.CPUs, &limits.Memory: float64(caps.Memory), &limits.Pids: float64(caps.Pids)}
	for limit, value := range values {
		if limit.Value != value && (r.Uncapped == "" || !strings.HasPrefix(limit.Reason, r.Uncapped)) {
			limit.Held, limit.Reason = api.NotHeld, "It takes effect, and is read back, when the sandbox next starts."
		}
		limit.Value = value
	}
}

// checkMemoryFits refuses a cap that the kernel would refuse too, or meet by killing programs.
func checkMemoryFits(ctx context.Context, status sandbox.Status, memory int64) error {
	record := status.Record
	if !status.Running() || record.Limits.Memory.Held != api.Enforced || memory >= Of(record).Memory {
		return nil
	}
	var usage link.Usage
	if err := status.Link.Call(ctx, link.OpUsage, nil, &usage); err != nil || usage.Memory < memory {
		return err
	}
	return api.Errorf(api.CodeConflict, "The programs in %s take %s of memory, which is more than %s.",
		record.Name, quantity.Size(usage.Memory), quantity.Size(memory)).Then("End some of them, or stop the sandbox first.")
}

// resize comes before the change is stored, since the engine may refuse it.
func (f *Feature) resize(ctx context.Context, c *sandbox.Change, caps link.Caps) (err error) {
	if c.Restarts() {
		return nil
	}
	old := c.Before.Record
	c.At(sandbox.NotStored, func(ctx context.Context) error {
		var err error
		if f.Sandbox.Status().Pause == nil {
			_, err = f.setCaps(ctx, Of(old))
		}
		if err = errors.Join(err, f.SetDisk(int64(old.Limits.Disk.Value))); err != nil {
			slog.Warn("a sandbox may have the caps of a refused change until it starts again", "sandbox", old.Name, "error", err)
		}
		return err
	})
	// A paused sandbox takes no other change, but a higher disk cap may end the pause.
	if f.Sandbox.Status().Pause != nil && c.Disk != 0 {
		if err := f.SetDisk(c.Disk); err != nil {
			return err
		}
	}
	if pause := f.Sandbox.Status().Pause; pause != nil {
		return pause.Reason
	}
	if !f.resized {
		f.before = old.Limits
	}
	f.resized, err = f.setCaps(ctx, caps)
	return err
}

func (f *Feature) setCaps(ctx context.Context, caps link.Caps) (live bool, err error) {
	if state := f.Sandbox.Status().State; state == api.Stopped || state == api.Failed {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	resizer, err := sandbox.Ability[engine.Resizer](ctx, f.Sandbox)
	if err == nil {
		err = resizer.Resize(ctx, f.Sandbox.Container(), caps)
	}
	if errors.Is(err, engine.ErrNotLive) {
		return false, nil
	}
	return err == nil, err
}
