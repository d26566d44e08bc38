package sandbox

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/mask"
	"paddock/backend/guest/dockerd"
	"paddock/backend/link"
	"paddock/backend/store"
)

const dockerAddOn = "docker"

var errHostContainers = api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no engine of its own: its commands reach this computer's.").Then("Use a container.")

// innerEngine is what is known of the engine inside, over one link.
type innerEngine struct {
	api.InnerEngine
	session *link.Session
	// tried is closed once it is no longer starting.
	tried   chan struct{}
	unwatch context.CancelFunc
}

func describeContainers(s status) *api.InnerEngine {
	if !s.record.Containers {
		return nil
	}
	described := s.inner.InnerEngine
	if s.session == nil || s.inner.session != s.session {
		described = api.InnerEngine{State: api.InnerStopped}
		if s.state == api.Preparing {
			described.State = api.InnerStarting
		}
	}
	described.Parts = append([]api.InnerPart{}, described.Parts...)
	return &described
}

// nest gives a spec the rights that an engine inside needs.
func (m *Manager) nest(record store.Sandbox, spec *engine.Spec) error {
	if !record.Containers {
		return nil
	}
	const filter = "seccomp.json"
	folder := m.bootFolder(record)
	spec.Nested, spec.FilterFile = true, filepath.Join(folder, filter)
	return cmp.Or(launch.WriteFiles(folder, map[string]string{filter: engine.NestedFilter()}), launch.WriteFiles(filepath.Join(folder, link.ProcFolder), nil))
}

// startContainers returns once Docker's socket takes connections, and tries the engine out in the background.
// A failure leaves the sandbox usable. The caller holds b.busy.
func (m *Manager) startContainers(ctx context.Context, b *box, session *link.Session) {
	record := m.read(b).record
	if !record.Containers {
		return
	}
	if earlier := m.read(b).inner.unwatch; earlier != nil {
		earlier()
	}
	tried := make(chan struct{})
	watching, unwatch := context.WithCancel(m.ctx)
	m.update(b, func(s *status) {
		s.inner = innerEngine{api.InnerEngine{State: api.InnerStarting}, session, tried, unwatch}
	})
	report := func(found api.InnerEngine) {
		m.update(b, func(s *status) {
			if s.inner.tried == tried {
				s.inner.InnerEngine = found
			}
		})
	}
	if err := m.raiseEngine(ctx, b, session); err != nil {
		report(dockerd.Failed(err))
		close(tried)
		return
	}
	go func() {
		defer unwatch()
		found := dockerd.Try(watching, session)
		report(found)
		if close(tried); found.State == api.InnerRunning {
			report(dockerd.Failed(dockerd.Await(watching, session)))
		}
	}()
}

func (m *Manager) raiseEngine(ctx context.Context, b *box, session *link.Session) error {
	s := m.read(b)
	if !slices.Contains(s.record.AddOns, dockerAddOn) {
		return cmp.Or(s.addOnFailure, error(api.Errorf(api.CodeUnavailable, "Docker is not installed in it yet.").Then("Try again with `paddock set %s --containers`.", s.record.Name)))
	}
	covers := []link.Cover{{Folder: "/proc", Nesting: true}}
	for _, folder := range s.record.Folders {
		covers = append(covers, link.Cover{Folder: inside(s.record, folder.Path), Nesting: true})
	}
	failures, err := mask.LayOnce(ctx, m.mounterOf(s.record), covers)
	if err != nil {
		return err
	} else if len(failures) > 0 {
		return api.Errorf(api.CodeUnavailable, "%s cannot be made ready for containers (%s).", failures[0].Folder, failures[0].Cause).Then("They need Linux 5.12 or later under the engine.")
	}
	return dockerd.Start(ctx, session)
}

// awaitContainers lets a caller learn which parts work. It needs no b.busy.
func (m *Manager) awaitContainers(ctx context.Context, b *box) {
	if s := m.read(b); s.record.Containers && s.inner.tried != nil {
		select {
		case <-s.inner.tried:
		case <-ctx.Done():
		}
	}
}

// planContainers switches containers inside a sandbox on or off. Its images and volumes stay in its home either way.
func planContainers(_ context.Context, p *changePlan) error {
	s := p.before
	switch {
	case p.Containers == nil || *p.Containers == s.record.Containers && !p.retriesContainers():
		return nil
	case s.record.Isolation == api.Host:
		return errHostContainers
	case *p.Containers && s.session != nil:
		p.addOns = append(p.addOns, dockerAddOn)
	}
	p.newContainer = p.newContainer || *p.Containers != s.record.Containers
	p.edit(func(r *store.Sandbox) { r.Containers = *p.Containers })
	return nil
}

// retriesContainers is true if they are switched on again while their engine has failed, in whole or in part.
func (p *changePlan) retriesContainers() bool {
	s := p.before
	failed := s.session != nil && s.inner.State != api.InnerStarting && !dockerd.Whole(s.inner.InnerEngine)
	return failed && s.record.Containers && p.Containers != nil && *p.Containers
}
