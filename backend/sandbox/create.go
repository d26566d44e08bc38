package sandbox

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/internal/process"
	"paddock/backend/link"
	"paddock/backend/store"
)

// Create makes and starts a sandbox. If that fails or ctx ends, nothing of it is left.
func (m *Manager) Create(ctx context.Context, request api.CreateSandbox) (api.Sandbox, error) {
	record, err := m.plan(request)
	if err != nil {
		return api.Sandbox{}, err
	}
	record.ForDevice = isForDevice(ctx)
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	settled := make(chan struct{})
	defer close(settled)
	b := &box{status: status{record: record, state: api.Preparing, abort: abort, settled: settled}}
	b.busy.Lock()
	defer b.busy.Unlock()
	if err := m.claim(b); err != nil {
		return api.Sandbox{}, err
	}
	if record.Isolation == api.Container {
		if err := m.fit(ctx, b, request); err != nil {
			m.unlist(b)
			return api.Sandbox{}, err
		}
	}
	if err := m.build(ctx, b, request); err != nil {
		if undoErr := m.discard(b); undoErr != nil {
			slog.Error("a half-made sandbox waits for its engine", "sandbox", record.Name, "error", undoErr)
			go m.reconcile(b, func() {})
		}
		return api.Sandbox{}, err
	}
	m.update(b, func(s *status) { s.abort, s.state = nil, api.Running })
	return m.describe(b), m.takeArrivals(record)
}

func (m *Manager) claim(b *box) error {
	defer m.parts.Changed()
	m.mu.Lock()
	defer m.mu.Unlock()
	key := strings.ToLower(b.record.Name)
	if other := m.boxes[key]; other != nil {
		return errTaken(other.record.Name)
	}
	m.boxes[key] = b
	return nil
}

func errTaken(name string) error {
	return api.Errorf(api.CodeConflict, "A sandbox named %s exists already.", name).Then("Choose another name, or remove it with `paddock rm %s`.", name)
}

func (m *Manager) unlist(b *box) {
	b.places.Stop()
	m.update(b, func(s *status) {
		s.removed = true
		delete(m.boxes, strings.ToLower(s.record.Name))
	})
}

// fit checks the request against its engine and fetches the image. It stores nothing yet.
func (m *Manager) fit(ctx context.Context, b *box, request api.CreateSandbox) error {
	record := m.read(b).record
	eng, info, err := m.engineFor(ctx, record, record.Folders)
	if err != nil {
		return err
	}
	limits, err := limitsFor(request, machine(info))
	if err != nil {
		return err
	}
	if _, err := share.Resolve(request.Folders, []string{info.Socket, info.Storage}); err != nil {
		return err
	}
	record.Endpoint = info.Endpoint
	record.Arch, record.InVM, record.Uncapped = info.Arch, info.InVM, info.Uncapped+" "+info.UncappedFix
	record.Limits = limits
	record.Image, record.ImageID, err = m.findImage(ctx, eng, record, record.Image)
	if record.AddOns = wantedAddOns(record); err == nil {
		record.ImageID, err = m.withAddOns(ctx, eng, record, record.ImageID)
	}
	m.update(b, func(s *status) { s.record = record })
	return err
}

func (m *Manager) build(ctx context.Context, b *box, request api.CreateSandbox) error {
	record := m.read(b).record
	if err := m.parts.Store.SaveSandbox(record); err != nil {
		return err
	}
	if len(request.Folders) == 0 {
		if err := os.MkdirAll(record.Folders[0].Path, 0o755); err != nil {
			return err
		}
	}
	if _, err := m.parts.Desk.AddRules(api.RulesFrom(record.Name, request.Allow, request.Deny)); err != nil {
		return err
	}
	if record.Browser {
		if err := m.offerBrowser(ctx, record.Name, true); err != nil {
			return err
		}
	}
	err := m.launch(b)
	var packages store.Packages
	if err == nil && record.Isolation == api.Container {
		err = link.ErrBroken
		if session := m.read(b).session; session != nil {
			packages, err = m.parts.Images.Packages(ctx, session, record.ImageID)
		}
	}
	if err == nil {
		m.awaitContainers(ctx, b)
		err = ctx.Err()
	}
	if err == nil {
		err = m.save(b, func(r *store.Sandbox) { r.Phase, r.Boot, r.Packages = store.Started, process.BootID(), packages })
	}
	if err == nil && len(packages.Env) > 0 {
		err = m.refresh(ctx, b)
	}
	return err
}

// workspace is the folder of a sandbox that was given none.
func (m *Manager) workspace(record store.Sandbox) string {
	data := m.parts.Home.Data
	if resolved, err := filepath.EvalSymlinks(data); err == nil {
		data = resolved
	}
	return filepath.Join(data, "workspaces", record.Project, record.Name)
}
