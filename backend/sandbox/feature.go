package sandbox

import (
	"context"
	"fmt"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/store"
)

// Feature is a part of one sandbox that follows its lifecycle. It embeds Hooks, and has only the methods that it needs.
// The features are called in the order of their list. All but Admit and Describe are called by the Supervisor, or before it runs.
type Feature interface {
	// New checks the request for a new sandbox, and fills in its record. It needs no engine, and stores nothing.
	New(request api.CreateSandbox, record *store.Sandbox) error
	// Fit does the same against the engine of a new container.
	Fit(ctx context.Context, request api.CreateSandbox, record *store.Sandbox, on Engine) error
	// Install runs once, between the storing of a new sandbox and its first start. It may take long, and raise cards.
	Install(ctx context.Context, request api.CreateSandbox) error
	// Loaded is for a sandbox of an earlier service, before anything is known of its container.
	Loaded()
	// Plan checks a change, and adds to it what that takes. It stores nothing.
	Plan(ctx context.Context, change *Change) error

	// Prepare runs before each start. It ends soon after ctx does.
	Prepare(ctx context.Context, spec *engine.Spec) error
	// Started runs between the container's start and its link, and must not wait.
	Started()
	// Greet adds to what the guest is told on each link, and again when the sandbox is stale.
	Greet(hello *link.Hello) error
	// Linked runs on each new link, before anybody else can use it. An error gives the link up.
	Linked(ctx context.Context, l *Link) error
	// FoundPaused takes the place of Linked for a container that is paused, and cannot be linked to.
	FoundPaused(ctx context.Context)
	// Apply brings a running sandbox in line with its settings: after a link, a change or a pause. It may be repeated.
	Apply(ctx context.Context, l *Link) error
	// Admit may refuse a use of the sandbox.
	Admit(ctx context.Context) error
	// Stopped runs once no process of the sandbox's is left. After a start that failed, ran is false.
	Stopped(ran bool)

	// CheckRemove fails if removing the sandbox would lose work. With mayGain, one that runs could make such work at any moment.
	CheckRemove(ctx context.Context) (mayGain bool, err error)
	// Removed deletes what the feature keeps. It may be repeated, by a later service too.
	Removed(ctx context.Context) error

	// Describe adds to what clients see. It never waits.
	Describe(status Status, described *api.Sandbox)
}

// Hooks is a Feature that does nothing.
type Hooks struct{}

//revive:disable:exported They are described at Feature.

func (Hooks) New(api.CreateSandbox, *store.Sandbox) error { return nil }

func (Hooks) Fit(context.Context, api.CreateSandbox, *store.Sandbox, Engine) error { return nil }

func (Hooks) Install(context.Context, api.CreateSandbox) error { return nil }

func (Hooks) Loaded()                                     {}
func (Hooks) Plan(context.Context, *Change) error         { return nil }
func (Hooks) Prepare(context.Context, *engine.Spec) error { return nil }
func (Hooks) Started()                                    {}
func (Hooks) Greet(*link.Hello) error                     { return nil }
func (Hooks) Linked(context.Context, *Link) error         { return nil }
func (Hooks) FoundPaused(context.Context)                 {}
func (Hooks) Apply(context.Context, *Link) error          { return nil }
func (Hooks) Admit(context.Context) error                 { return nil }
func (Hooks) Stopped(bool)                                {}
func (Hooks) CheckRemove(context.Context) (bool, error)   { return false, nil }
func (Hooks) Removed(context.Context) error               { return nil }
func (Hooks) Describe(Status, *api.Sandbox)               {}

//revive:enable:exported

// Of returns the feature of that type, which every sandbox has.
func Of[F Feature](s *Sandbox) F {
	for _, feature := range s.features {
		if found, ok := feature.(F); ok {
			return found
		}
	}
	panic(fmt.Sprintf("a sandbox has no %T", *new(F)))
}

// Find returns a feature of the sandbox with that name.
func Find[F Feature](m *Manager, name string) (feature F, err error) {
	s, err := m.Find(name)
	if err != nil {
		return feature, err
	}
	return Of[F](s), nil
}

// each stops at the first feature that fails.
func (s *Sandbox) each(call func(Feature) error) error {
	for _, feature := range s.features {
		if err := call(feature); err != nil {
			return err
		}
	}
	return nil
}
