package sandbox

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
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

// Bounds and defaults of the caps. The minimums leave room for the guest.
const (
	minCPUs     = 0.1
	minMemory   = 64 * quantity.MB
	minPids     = 64
	maxPids     = 1 << 20
	defaultPids = 4096
	minDisk     = 16 * quantity.MB
	maxDisk     = 100 * quantity.TB
	defaultDisk = 20 * quantity.GB
)

func machine(info engine.Info) api.Machine {
	const step = 256 * quantity.MB
	has := api.Machine{
		CPUs: info.CPUs, Memory: info.Memory, MinMemory: minMemory, Disk: info.FreeDisk, DefaultDisk: defaultDisk,
		DefaultCPUs: float64(min(info.CPUs, 4)), DefaultMemory: max(step, min(info.Memory/2/step*step, 4*quantity.GB)),
	}
	if info.IgnoresCaps {
		has.Uncapped = info.Uncapped
	}
	return has
}

func capsOf(record store.Sandbox) link.Caps {
	return link.Caps{CPUs: record.Limits.CPUs.Value, Memory: int64(record.Limits.Memory.Value), Pids: int64(record.Limits.Pids.Value)}
}

// limitsFor fills in the defaults, and refuses a cap that the engine cannot give.
func limitsFor(request api.CreateSandbox, has api.Machine) (api.Limits, error) {
	caps := link.Caps{CPUs: cmp.Or(request.CPUs, has.DefaultCPUs), Memory: cmp.Or(request.Memory, has.DefaultMemory), Pids: cmp.Or(request.Pids, defaultPids)}
	limits := launch.Judge(caps, link.Caps{}, "It has not started yet.")
	limits.Disk = diskLimit(cmp.Or(request.Disk, has.DefaultDisk))
	return limits, cmp.Or(checkCaps(caps, has), checkDisk(request.Disk))
}

func checkCaps(caps link.Caps, has api.Machine) error {
	switch {
	case caps.CPUs < minCPUs || caps.CPUs > float64(has.CPUs):
		return api.Errorf(api.CodeInvalid, "A CPU cap of %g cores is not possible: the engine has %d.", caps.CPUs, has.CPUs).
			Then("Choose between %g and %d.", minCPUs, has.CPUs)
	case caps.Memory < minMemory || caps.Memory > has.Memory:
		return api.Errorf(api.CodeInvalid, "A memory cap of %s is not possible: the engine has %s.", quantity.Size(caps.Memory), quantity.Size(has.Memory)).
			Then("Choose at least %s, and less than that.", quantity.Size(minMemory))
	case caps.Pids < minPids || caps.Pids > maxPids:
		return api.Errorf(api.CodeInvalid, "A cap of %d processes is not possible.", caps.Pids).Then("Choose between %d and %d.", minPids, maxPids)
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

// judgeCaps stores how the caps hold, given what the guest shows. The caller holds b.busy.
func (m *Manager) judgeCaps(ctx context.Context, b *box, shown link.Caps) error {
	record := m.read(b).record
	limits := launch.Judge(capsOf(record), shown, record.Uncapped)
	if !b.launched && record.Isolation == api.Container {
		// Where the computer cannot see the kernel's files, the second witness is the reading from before any agent ran.
		witnessed := record.Limits
		if at, err := m.locate(ctx, record); err == nil {
			if seen, visible := cgroup.CapsInside(at.First); visible {
				witnessed = launch.Judge(capsOf(record), seen, record.Uncapped)
			}
		}
		limits = launch.Corroborate(limits, witnessed)
	}
	if record.Limits.Disk.Value > 0 {
		limits.Disk = diskLimit(int64(record.Limits.Disk.Value))
	}
	return m.save(b, func(r *store.Sandbox) { r.Limits = limits })
}

func (m *Manager) planCaps(ctx context.Context, p *changePlan) error {
	record := p.before.record
	switch {
	case p.ChangeCaps == api.ChangeCaps{}:
		return nil
	case record.Isolation == api.Host:
		return api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no caps.").Then("Make another one, in a container.")
	}
	if err := checkDisk(p.Disk); err != nil {
		return err
	}
	if p.Disk != 0 {
		p.edit(func(r *store.Sandbox) { r.Limits.Disk = diskLimit(p.Disk) })
	}
	old := capsOf(record)
	caps := link.Caps{CPUs: cmp.Or(p.CPUs, old.CPUs), Memory: cmp.Or(p.Memory, old.Memory), Pids: cmp.Or(p.Pids, old.Pids)}
	if caps == old {
		return nil
	}
	p.edit(func(r *store.Sandbox) { wantCaps(r, caps) })
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	has, err := m.Machine(ctx, api.Container, record.Endpoint)
	if err == nil {
		err = checkCaps(caps, has)
	}
	if err != nil {
		return err
	}
	return checkMemoryFits(ctx, p.before, caps.Memory)
}

// wantCaps sets caps that do not count as enforced until they are read back.
func wantCaps(r *store.Sandbox, caps link.Caps) {
	values := map[*api.Limit]float64{&r.Limits.CPUs: caps.CPUs, &r.Limits.Memory: float64(caps.Memory), &r.Limits.Pids: float64(caps.Pids)}
	for limit, value := range values {
		if limit.Value != value && (r.Uncapped == "" || !strings.HasPrefix(limit.Reason, r.Uncapped)) {
			limit.Held, limit.Reason = api.NotHeld, "It takes effect, and is read back, when the sandbox next starts."
		}
		limit.Value = value
	}
}

// checkMemoryFits refuses a cap that the kernel would refuse too, or meet by killing programs.
func checkMemoryFits(ctx context.Context, s status, memory int64) error {
	if s.session == nil || s.record.Limits.Memory.Held != api.Enforced || memory >= capsOf(s.record).Memory {
		return nil
	}
	var usage link.Usage
	if err := s.session.Call(ctx, link.OpUsage, nil, &usage); err != nil || usage.Memory < memory {
		return err
	}
	return api.Errorf(api.CodeConflict, "The programs in %s take %s of memory, which is more than %s.", s.record.Name, quantity.Size(usage.Memory), quantity.Size(memory)).
		Then("End some of them, or stop the sandbox first.")
}

// resize gives a running container the caps of a change, and reports whether its engine could. If not, they hold from its next start.
func (m *Manager) resize(b *box, p *changePlan) (bool, error) {
	caps := capsOf(p.wanted)
	if caps == capsOf(p.before.record) {
		return false, nil
	}
	// A paused sandbox takes no other change, but a higher disk cap may end the pause.
	if m.paused(b) {
		if err := m.setDiskCap(b, p.Disk); err != nil {
			return false, err
		}
	}
	if s := m.read(b); s.paused() {
		return false, errPaused(s)
	}
	return m.setCaps(b, caps)
}

func (m *Manager) setCaps(b *box, caps link.Caps) (live bool, err error) {
	s := m.read(b)
	if s.disk.watch == nil && s.state != api.Unreachable {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(m.ctx, time.Minute)
	defer cancel()
	resizer, err := ability[engine.Resizer](ctx, m, s.record)
	if err == nil {
		err = resizer.Resize(ctx, containerName(s.record), caps)
	}
	if errors.Is(err, engine.ErrNotLive) {
		return false, nil
	}
	return err == nil, err
}

// setDiskCap takes 0 for a cap that stays as it is.
func (m *Manager) setDiskCap(b *box, bytes int64) error {
	if watch := m.read(b).disk.watch; watch != nil && bytes != 0 {
		return watch.SetCap(bytes)
	}
	return nil
}

// restoreCaps takes back what resize did for a change that was then not stored.
func (m *Manager) restoreCaps(b *box, p *changePlan) {
	old := p.before.record
	if capsOf(p.wanted) == capsOf(old) {
		return
	}
	var err error
	if !m.paused(b) {
		_, err = m.setCaps(b, capsOf(old))
	}
	if err = errors.Join(err, m.setDiskCap(b, int64(old.Limits.Disk.Value))); err != nil {
		slog.Warn("a sandbox may have the caps of a refused change until it starts again", "sandbox", old.Name, "error", err)
	}
}

// readBackCaps stores how the caps hold after a resize.
func (m *Manager) readBackCaps(ctx context.Context, b *box) error {
	s := m.read(b)
	if s.session == nil {
		return nil
	}
	var welcome link.Welcome
	if err := s.session.Call(ctx, link.OpHello, m.hello(s.record), &welcome); err != nil {
		return err
	}
	return m.judgeCaps(ctx, b, welcome.Caps)
}
