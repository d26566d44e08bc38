package podman

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"sync/atomic"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/bindings/system"
	"github.com/containers/podman/v5/pkg/errorhandling"
	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/freeze"
	"paddock/backend/engine/moby"
	"paddock/backend/internal/cgroup"
	"paddock/backend/link"
)

// Engine is one Podman service.
type Engine struct {
	freeze.Pauser

	endpoint   string // as a sandbox stores it
	socket     string
	connection context.Context // the bindings keep their connection in a context
	// The Docker API alone reports a pull's bytes, and the bindings' exec is not safe to share.
	docker moby.API

	machine Machine // nil unless it runs in one that Paddock found

	// withRuntime is nil for an engine that Paddock could not start itself.
	withRuntime func(ctx context.Context, name string) (context.Context, error)

	facts                atomic.Pointer[define.Info] // from the last call of Info
	inVM, separateKernel atomic.Bool                 // the same
	runtime              atomic.Pointer[string]      // the OCI runtime that last started a container
}

var _ engine.Complete = (*Engine)(nil)

// bound joins a call's deadline to the bindings' connection.
type bound struct {
	context.Context
	connection context.Context
}

func (b bound) Value(key any) any {
	if value := b.Context.Value(key); value != nil {
		return value
	}
	return b.connection.Value(key)
}

func (e *Engine) with(ctx context.Context) context.Context { return bound{ctx, e.connection} }

// Info describes the engine as it is now.
func (e *Engine) Info(ctx context.Context) (engine.Info, error) {
	facts, err := retryOnChange(func() (*define.Info, error) { return system.Info(e.with(ctx), nil) })
	if err != nil {
		return engine.Info{}, e.explain(ctx, "describe itself", err)
	}
	info := engine.Info{
		Name: api.Engine(engine.Kind(e.endpoint)).Title(), Version: facts.Version.Version,
		Rootless: facts.Host.Security.Rootless, Arch: facts.Host.Arch,
		CPUs: facts.Host.CPUs, Memory: facts.Host.MemTotal, Socket: e.socket, Endpoint: e.endpoint,
		FreeDisk: int64(facts.Store.GraphRootAllocated - facts.Store.GraphRootUsed),
	}
	info.InVM, info.SeparateKernel = engine.ThisSystem().Compare(engine.System{
		Hostname: facts.Host.Hostname, Release: facts.Host.Kernel, Memory: facts.Host.MemTotal,
	})
	e.inVM.Store(info.InVM)
	e.separateKernel.Store(info.SeparateKernel)
	if !info.InVM {
		facts.Host.CgroupControllers = controllers(facts.Host, os.DirFS(cgroup.Dir))
		info.Storage = facts.Store.GraphRoot
		// Podman's own figure counts the blocks that the file system holds back.
		if usage, err := disk.UsageWithContext(ctx, info.Storage); err == nil {
			info.FreeDisk = int64(usage.Free)
		}
	}
	e.facts.Store(facts)
	asked := resources(link.Caps{CPUs: 1, Memory: 1}, facts.Host)
	info.IgnoresCaps = asked == nil || asked.CPU == nil || asked.Memory == nil
	info.ExplainCaps(facts.Host.CgroupsVersion == "v1")
	return info, nil
}

func (e *Engine) knownFacts(ctx context.Context) (*define.Info, error) {
	if e.facts.Load() == nil {
		if _, err := e.Info(ctx); err != nil {
			return nil, err
		}
	}
	return e.facts.Load(), nil
}

func hasStatus(err error, status int) bool {
	model, ok := errors.AsType[*errorhandling.ErrorModel](err)
	return ok && model.Code() == status
}

func missing(err error) bool { return hasStatus(err, http.StatusNotFound) }

func (e *Engine) explain(ctx context.Context, action string, err error) error {
	return e.docker.Explain(ctx, action, err)
}

// Dial reaches the guest.
func (e *Engine) Dial(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	return e.docker.Dial(ctx, name)
}
