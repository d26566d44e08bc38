//go:build unix

// Package fakeengine is an engine whose containers are real guests in the test's own process. They isolate nothing.
// It is for the logic of the lifecycle; what an engine itself does is tested in tests/enginecontract.
package fakeengine

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
)

// Endpoint is what it calls itself.
const Endpoint = "unix:///fake/engine.sock"

// ErrAway is what an engine that does not answer returns.
var ErrAway = api.Errorf(api.CodeNoEngine, "The fake engine is away.")

// Engine has every image. The zero value is ready.
type Engine struct {
	mu         sync.Mutex // guards the rest, and each container
	containers map[string]*container
	hooks      map[string]func() error
	away       bool
}

// Open is an engine.Opener.
func (e *Engine) Open(context.Context, string) (engine.Engine, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.away {
		return nil, ErrAway
	}
	return e, nil
}

// SetAway makes Open fail, or work again. The containers run on.
func (e *Engine) SetAway(away bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.away = away
}

// Once has the next call of a method wait for hook, and fail if that does.
func (e *Engine) Once(method string, hook func() error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.hooks == nil {
		e.hooks = map[string]func() error{}
	}
	e.hooks[method] = hook
}

// call runs a method's hook, and then use under the lock. The container is nil if it is missing.
func (e *Engine) call(method, name string, use func(*container) error) error {
	e.mu.Lock()
	hook := e.hooks[method]
	delete(e.hooks, method)
	e.mu.Unlock()
	if hook != nil {
		if err := hook(); err != nil {
			return err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return use(e.containers[name])
}

// State is what a test can see of a container.
type State struct {
	Exists, Running, Paused bool
	// Starts counts the guests that it has had.
	Starts int
	Spec   engine.Spec
	// LocalPorts are the computer's ports that its guest was last told of.
	LocalPorts []int
}

// State describes a container.
func (e *Engine) State(name string) State {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := e.containers[name]
	if c == nil {
		return State{}
	}
	return State{Exists: true, Running: c.running(), Paused: c.resumed != nil, Starts: c.starts, Spec: c.spec, LocalPorts: c.localPorts}
}

// Fill makes a container's home that large.
func (e *Engine) Fill(name string, bytes int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.containers[name].home = bytes
}

// Cut breaks the connections to a container, which runs on.
func (e *Engine) Cut(name string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.containers[name].cut()
}

// Close stops all containers.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, c := range e.containers {
		c.stop()
	}
}

//revive:disable:exported They are described in package engine.

func (e *Engine) Info(context.Context) (engine.Info, error) {
	return engine.Info{Endpoint: Endpoint, Name: "Fake", Arch: "amd64", CPUs: 4, Memory: 8 << 30, FreeDisk: 1 << 40}, nil
}

func (e *Engine) Run(_ context.Context, spec engine.Spec) error {
	return e.call("Run", spec.Name, func(c *container) error {
		if c == nil {
			if c = (&container{engine: e}); e.containers == nil {
				e.containers = map[string]*container{}
			}
			e.containers[spec.Name] = c
		}
		if c.spec = spec; !c.running() {
			c.start()
		}
		c.resume()
		return nil
	})
}

func (e *Engine) Running(_ context.Context, name string) (running bool, err error) {
	err = e.call("Running", name, func(c *container) error { running = c.running(); return nil })
	return running, err
}

func (e *Engine) Dial(_ context.Context, name string) (conn io.ReadWriteCloser, err error) {
	err = e.call("Dial", name, func(c *container) error {
		if !c.running() || c.resumed != nil {
			return link.ErrBroken
		}
		conn = c.dial()
		return nil
	})
	return conn, err
}

func (e *Engine) Stop(_ context.Context, name string) error {
	return e.call("Stop", name, func(c *container) error { c.stop(); return nil })
}

func (e *Engine) Remove(_ context.Context, name string) error {
	return e.call("Remove", name, func(c *container) error {
		c.stop()
		delete(e.containers, name)
		return nil
	})
}

func (e *Engine) Pause(_ context.Context, name string) error {
	return e.call("Pause", name, func(c *container) error {
		if c.running() && c.resumed == nil {
			c.resumed = make(chan struct{})
		}
		return nil
	})
}

func (e *Engine) Resume(_ context.Context, name string) error {
	return e.call("Resume", name, func(c *container) error { c.resume(); return nil })
}

func (e *Engine) Paused(_ context.Context, name string) (bool, error) {
	return e.State(name).Paused, nil
}

func (e *Engine) Resize(_ context.Context, name string, caps link.Caps) error {
	return e.call("Resize", name, func(c *container) error {
		if !c.running() {
			return engine.ErrNotLive
		}
		c.spec.Caps = caps
		return nil
	})
}

func (e *Engine) Sizes(_ context.Context, name string) (sizes engine.Sizes, err error) {
	err = e.call("Sizes", name, func(c *container) error {
		if c != nil {
			sizes.Home = c.home
		}
		return nil
	})
	return sizes, err
}

// Locate finds nothing, as with an engine in a VM.
func (e *Engine) Locate(context.Context, string) (engine.Location, error) {
	return engine.Location{}, nil
}

func (e *Engine) Labelled(_ context.Context, labels map[string]string) ([]string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.containers)), func(name string) bool {
		return !engine.HasLabels(e.containers[name].spec.Labels, labels)
	}), nil
}

func (e *Engine) ImageID(_ context.Context, ref string) (string, error) { return "id-of-" + ref, nil }

func (e *Engine) Pull(context.Context, string, func(engine.Progress)) error {
	return errors.ErrUnsupported
}

func (e *Engine) Load(context.Context, io.Reader, string) error { return errors.ErrUnsupported }

func (e *Engine) Import(context.Context, io.Reader, string, map[string]string) error {
	return errors.ErrUnsupported
}

func (e *Engine) RemoveImage(context.Context, string) error { return errors.ErrUnsupported }

//revive:enable:exported
