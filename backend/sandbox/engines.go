package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/host"
	"paddock/backend/engine/podman/machine"
)

// Podman takes as long to describe itself as to make a container, and what it says seldom changes.
const infoLifetime = 30 * time.Minute

// Engines reaches what runs sandboxes.
type Engines struct {
	Open engine.Opener
	Host engine.Runner
	// Machine is nil where Podman needs none.
	Machine *machine.Manager

	// Cluster is how the service's containers run if it is in a cluster itself, and nil elsewhere.
	Cluster *Driver

	infos sync.Map // of knownInfo, by engine.Engine
}

// Driver is one way to run a guest. It is the only place that asks for a sandbox's isolation.
type Driver struct {
	engine.Abilities
	Files engine.Files
	// Check says why this computer cannot use it.
	Check  func() error
	runner func(ctx context.Context, endpoint string) (engine.Runner, error)
}

func (e *Engines) driver(isolation api.Isolation) Driver {
	if isolation == api.Host {
		return Driver{
			Files: engine.InPlace{}, Check: e.CheckHost,
			runner: func(context.Context, string) (engine.Runner, error) { return e.Host, nil },
		}
	}
	driver := *cmp.Or(e.Cluster, &Driver{Abilities: engine.OfContainers, Files: engine.BindMounts{}})
	driver.Check, driver.runner = func() error { return nil }, e.runner
	return driver
}

// CheckHost says why there is no host isolation here.
func (e *Engines) CheckHost() error {
	if e.Cluster != nil {
		return api.Errorf(api.CodeInvalid, "A cluster has no host isolation: a command would run in the service's own pod.").
			Then("Use a container.")
	}
	return host.Check(runtime.GOOS)
}

// Sync is that of the containers' engine.Files.
func (e *Engines) Sync(ctx context.Context, source string, thorough bool) error {
	return e.driver(api.Container).Files.Sync(ctx, source, thorough)
}

// runner stands in for a Podman machine that is off, so that its sandboxes read stopped and not unreachable.
func (e *Engines) runner(ctx context.Context, endpoint string) (engine.Runner, error) {
	opened, err := e.Open(ctx, endpoint)
	if errors.Is(err, machine.ErrStopped) {
		return asleep{}, nil
	}
	return opened, err
}

// Engine is an engine with what it says of itself.
type Engine struct {
	engine.Engine
	Info engine.Info
}

type knownInfo struct {
	engine.Info
	at time.Time
}

// Describe opens an engine. A VM is asked each time, as it may have been given another size.
func (e *Engines) Describe(ctx context.Context, endpoint string) (Engine, error) {
	opened, err := e.Open(ctx, endpoint)
	if err != nil {
		return Engine{}, err
	}
	if stored, _ := e.infos.Load(opened); stored != nil && time.Since(stored.(knownInfo).at) < infoLifetime {
		return Engine{opened, stored.(knownInfo).Info}, nil
	}
	info, err := opened.Info(ctx)
	if err == nil && !info.InVM {
		e.infos.Store(opened, knownInfo{info, time.Now()})
	}
	return Engine{opened, info}, err
}

// Sync returns once its guest has what the service has written to its boot folder or its folders, and the other way round.
func (s *Sandbox) Sync(ctx context.Context) error {
	return s.driver.Files.Sync(ctx, s.BootDir(), false)
}

// Runner reaches what runs its guest.
func (s *Sandbox) Runner(ctx context.Context) (engine.Runner, error) {
	return s.driver.runner(ctx, s.Record().Endpoint)
}

// Engine reaches the engine of a sandbox that has a container.
func (s *Sandbox) Engine(ctx context.Context) (engine.Engine, error) {
	return s.Manager.Engines.Open(ctx, s.Record().Endpoint)
}

// Ability reaches one ability of a sandbox's engine.
func Ability[A any](ctx context.Context, s *Sandbox) (ability A, err error) {
	runner, err := s.Runner(ctx)
	if err != nil {
		return ability, err
	}
	return engine.As[A](runner)
}

// WakeEngine starts the Podman machine if that is its engine, and is off. Only what the person asks for does that, and never a look.
func (s *Sandbox) WakeEngine(ctx context.Context) error {
	vm := s.Manager.Engines.Machine
	if vm == nil {
		return nil
	}
	if runner, _ := s.Runner(ctx); runner != (asleep{}) {
		return nil // the caller meets any other error itself
	}
	return vm.Start(context.WithoutCancel(ctx), io.Discard)
}

// asleep is an engine in which nothing runs.
type asleep struct{}

func (asleep) Running(context.Context, string) (bool, error) { return false, nil }
func (asleep) Stop(context.Context, string) error            { return nil }
func (asleep) Run(context.Context, engine.Spec) error        { return machine.ErrStopped }
func (asleep) Remove(context.Context, string) error          { return machine.ErrStopped }

func (asleep) Dial(context.Context, string) (io.ReadWriteCloser, error) {
	return nil, machine.ErrStopped
}

// Locate finds its container on this computer.
func (s *Sandbox) Locate(ctx context.Context) (engine.Location, error) {
	locator, err := Ability[engine.Locator](ctx, s)
	if err != nil {
		return engine.Location{}, err
	}
	return locator.Locate(ctx, s.Container())
}
