package sandbox

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/internal/process"
	"paddock/backend/store"
)

// Start starts a sandbox, with all that it kept. One that runs is no error. Until its container is started, the end of ctx gives up.
func (s *Sandbox) Start(ctx context.Context) (api.Sandbox, error) {
	return s.Do(func(v *Supervisor) error {
		if err := v.Ascertain(); err != nil {
			return err
		}
		switch status := s.Status(); {
		case status.Pause != nil:
			return status.Pause.Resume()
		case status.Link != nil:
			return nil
		}
		return v.start(ctx)
	})
}

// interruptible returns a context that a stop or a removal ends, as they would wait for the work otherwise.
func (s *Sandbox) interruptible() (ctx context.Context, cancel context.CancelFunc) {
	ctx, cancel = context.WithCancel(s.Context())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interrupt = cancel
	return ctx, cancel
}

func (s *Sandbox) interruptStart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.interrupt != nil {
		s.interrupt()
	}
}

func (v *Supervisor) start(caller context.Context) error {
	ctx, cancel := v.interruptible()
	defer cancel()
	v.HoldCallers()
	v.setState(api.Preparing, nil)
	err := v.Save(func(r *store.Sandbox) {
		r.Phase, r.Boot, r.StopNote, r.Failure = store.Started, process.BootID(), "", ""
	})
	if err == nil {
		err = v.launch(ctx, context.AfterFunc(caller, cancel))
	}
	if errors.Is(err, ErrTakesRestart) {
		slog.Info("a sandbox's container is made anew", "sandbox", v.Name, "why", err)
		v.windUp(false)
		err = v.launch(ctx, func() bool { return false })
	}
	switch {
	case err == nil:
		v.showRunning()
	case api.HasCode(err, api.CodeNoEngine): // it may be running
		v.setUnreachable(err)
	case ctx.Err() != nil && v.Context().Err() == nil:
		v.windUp(false)
		if err := v.storeStopped("", nil); err != nil {
			return err
		}
		return errInterrupted(v.Name)
	case v.Context().Err() == nil:
		v.windUp(false)
		_ = v.storeStopped("", err) // the start's own error says more
	}
	return err
}

func errInterrupted(name string) error {
	return api.Errorf(api.CodeConflict, "The start of %s was interrupted.", name).Then("Start it again.")
}

// launch starts the guest and links to it. It calls committed before it touches the container.
func (v *Supervisor) launch(ctx context.Context, committed func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	if err := v.WakeEngine(ctx); err != nil {
		return err
	}
	runner, err := v.Runner(ctx)
	if err != nil {
		return err
	}
	spec, err := v.spec(ctx)
	committed()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	steady, cancel := context.WithTimeout(v.Context(), engineTimeout)
	defer cancel()
	spec.Waiting = func(why string) error {
		v.update(func() { v.reason = why })
		return ctx.Err()
	}
	ran := make(chan error, 1)
	go func() { ran <- runner.Run(steady, spec) }()
	hello, noHello := v.hello() // meanwhile, as it reads files and runs git
	if err := <-ran; err != nil {
		return err
	}
	for _, feature := range v.features {
		feature.Started()
	}
	if err = noHello; err == nil {
		err = v.connect(ctx, runner, hello, true)
	}
	if err == nil && v.Record().Restarting {
		if err = v.Save(func(r *store.Sandbox) { r.Restarting = false }); err != nil {
			v.disconnect()
		}
	}
	if err != nil {
		_ = runner.Stop(steady, spec.Name) // the link's error says more
	}
	return err
}

func (v *Supervisor) spec(ctx context.Context) (spec engine.Spec, err error) {
	record := v.Record()
	spec = engine.Spec{
		Name: v.Container(), Image: record.ImageID, Hostname: v.hostname(), Labels: v.Manager.Loader.Labels("sandbox"), Keep: true,
	}
	if v.Can().Contain {
		if spec.Mounts, err = v.Manager.Loader.WriteGuestFiles(v.BootDir(), record.Arch, spec.Hostname); err != nil {
			return spec, err
		}
	}
	err = v.each(func(feature Feature) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return feature.Prepare(ctx, &spec)
	})
	if err != nil {
		return spec, err
	}
	return v.driver.Files.Plan(spec)
}

// Restart stops a sandbox that has a link, makes a change, and starts it again, also if the change fails.
// If the service dies meanwhile, the next one starts it.
func (v *Supervisor) Restart(change func() error) error {
	v.HoldCallers() // so that terminals wait for the new container, rather than find none
	if err := v.Save(func(r *store.Sandbox) { r.Restarting, r.Resume = true, true }); err != nil {
		return err
	}
	v.setState(api.Preparing, nil)
	if err := v.halt(); err != nil {
		v.showRunning()
		return err
	}
	v.windUp(true)
	refusal := change()
	if err := v.start(v.Context()); refusal == nil {
		return err
	}
	return refusal
}
