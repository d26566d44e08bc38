package sandbox

import (
	"cmp"
	"context"
	"log/slog"
	"regexp"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine/launch"
	"paddock/backend/internal/process"
	"paddock/backend/store"
)

type deviceKey struct{}

// ForDevice marks a call as another computer's. A sandbox that it makes opens no port on this one by itself.
func ForDevice(ctx context.Context) context.Context { return context.WithValue(ctx, deviceKey{}, true) }

// Create makes and starts a sandbox. If that fails or ctx ends, nothing of it is left.
func (m *Manager) Create(caller context.Context, request api.CreateSandbox) (api.Sandbox, error) {
	s, err := m.draft(request, caller.Value(deviceKey{}) != nil)
	if err != nil {
		return api.Sandbox{}, err
	}
	ctx, cancel := s.interruptible()
	defer cancel()
	defer context.AfterFunc(caller, cancel)()
	s.creating.Store(true)
	s.supervisor.HoldCallers()
	if err := m.add(s); err != nil {
		return api.Sandbox{}, err
	}
	// This goroutine is its Supervisor until it is made.
	defer func() {
		s.creating.Store(false)
		go s.supervisor.run()
	}()
	if err := s.supervisor.create(ctx, request); err != nil {
		return api.Sandbox{}, err
	}
	return s.Describe(), nil
}

// draft checks all that needs no engine.
func (m *Manager) draft(request api.CreateSandbox, forDevice bool) (*Sandbox, error) {
	settings, err := m.Store.Settings()
	if err != nil {
		return nil, err
	}
	record := store.Sandbox{
		ID: launch.NewID(), Name: request.Name, Phase: store.Creating, Isolation: cmp.Or(request.Isolation, api.Container),
		Endpoint: request.Endpoint, Project: cmp.Or(request.Project, "default"), Env: request.Env,
		Approval: cmp.Or(request.Approval, settings.Approval), ForDevice: forDevice, CreatedAt: time.Now().UTC(),
	}
	if err := cmp.Or(checkName("sandbox", record.Name), checkName("project", record.Project), CheckEnv(record.Env)); err != nil {
		return nil, err
	}
	if err := m.Approvals.CheckNew(api.RulesFrom("", request.Allow, request.Deny)); err != nil {
		return nil, err
	}
	if record.Lifetime, err = amendLifetime(store.Lifetime{}, request.ChangeLifetime); err != nil {
		return nil, err
	}
	s := m.newSandbox(record)
	if !s.Can().Contain {
		record.Endpoint, record.Approval = "", cmp.Or(request.Approval, api.ApprovalAlways)
	}
	if err := s.each(func(feature Feature) error { return feature.New(request, &record) }); err != nil {
		return nil, err
	}
	s.record = record
	return s, s.driver.Check()
}

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$`)

func checkName(what, name string) error {
	if !validName.MatchString(name) {
		return api.Errorf(api.CodeInvalid, "%.80q cannot name a %s.", name, what).
			Then("Use up to 63 letters, digits, dots, dashes and underscores, starting with a letter or digit.")
	}
	return nil
}

func (v *Supervisor) create(ctx context.Context, request api.CreateSandbox) error {
	if err := v.fit(ctx, request); err != nil {
		v.Manager.drop(v.Sandbox)
		return err
	}
	rules := api.RulesFrom(v.Name, request.Allow, request.Deny)
	err := v.Manager.Approvals.AddRulesWith(rules, func() error { return v.save(func(*store.Sandbox) {}, rules) })
	if err == nil {
		err = v.each(func(feature Feature) error { return feature.Install(ctx, request) })
	}
	if err == nil {
		err = v.launch(ctx, func() bool { return true })
	}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = v.Save(func(r *store.Sandbox) { r.Phase, r.Boot = store.Started, process.BootID() })
	}
	if err == nil {
		v.showRunning()
	} else if failure := v.discard(); failure != nil {
		slog.Error("a half-made sandbox waits for its engine", "sandbox", v.Name, "error", failure)
		v.doubt(0)
	}
	return err
}

// fit checks the request against its engine, which may have to fetch the image. It stores nothing yet.
func (v *Supervisor) fit(ctx context.Context, request api.CreateSandbox) error {
	if !v.Can().Contain {
		return nil
	}
	if err := v.WakeEngine(ctx); err != nil {
		return err
	}
	on, err := v.Manager.Engines.Describe(ctx, v.Record().Endpoint)
	if err != nil {
		return err
	}
	record := v.Record()
	record.Endpoint, record.Arch, record.InVM = on.Info.Endpoint, on.Info.Arch, on.Info.InVM
	if record.Kernel = api.SharedKernel; on.Info.SeparateKernel {
		record.Kernel = api.SeparateKernel
	}
	err = v.each(func(feature Feature) error { return feature.Fit(ctx, request, &record, on) })
	v.Note(func(r *store.Sandbox) { *r = record })
	return err
}
