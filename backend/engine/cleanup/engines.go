package cleanup

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"paddock/backend/engine"
	"paddock/backend/store"
)

const keyEndpoints = "usedEndpoints"

// Engines remembers each endpoint that the data folder has reached, since it may have left something there.
type Engines struct {
	Reach engine.Opener
	Store *store.Store

	pinned atomic.Pointer[pinned]

	mu     sync.Mutex // guards all below
	loaded bool
	used   []string
}

type pinned struct {
	engine   engine.Engine
	endpoint string
}

// Open is the engine.Opener for all but this package.
func (e *Engines) Open(ctx context.Context, endpoint string) (engine.Engine, error) {
	eng, err := e.Reach(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	// On a full disk an engine must still open, so that space can be freed. The next call tries again.
	_ = e.note(e.pin(ctx, eng, endpoint), true)
	return eng, nil
}

// pin names the engine that is the default now, as another may be later.
func (e *Engines) pin(ctx context.Context, eng engine.Engine, endpoint string) string {
	if endpoint != "" && endpoint != engine.Docker && !strings.HasPrefix(endpoint, engine.DefaultOrDockerAt) {
		return endpoint
	}
	if known := e.pinned.Load(); known != nil && known.engine == eng {
		return known.endpoint
	}
	info, err := eng.Info(ctx)
	if err == nil {
		e.pinned.Store(&pinned{eng, info.Endpoint})
	}
	return info.Endpoint
}

func (e *Engines) list() ([]string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	err := e.load()
	return slices.Clone(e.used), err
}

func (e *Engines) load() (err error) {
	if !e.loaded {
		err = e.Store.Get(keyEndpoints, &e.used)
		e.loaded = err == nil
	}
	return err
}

func (e *Engines) note(endpoint string, used bool) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.load(); err != nil || slices.Contains(e.used, endpoint) == used {
		return err
	}
	next := slices.DeleteFunc(slices.Clone(e.used), func(other string) bool { return other == endpoint })
	if used {
		next = append(next, endpoint)
	}
	err := e.Store.Set(keyEndpoints, next)
	if err == nil {
		e.used = next
	}
	return err
}
