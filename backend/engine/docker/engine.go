package docker

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/docker/docker/api/types/system"
	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/freeze"
	"paddock/backend/engine/moby"
)

// Engine is one Docker daemon.
type Engine struct {
	freeze.Pauser

	api   moby.API
	arch  string
	facts atomic.Pointer[facts] // from the last call of Info, which Open makes

	measuring sync.Mutex
}

var _ engine.Complete = (*Engine)(nil)

type facts struct {
	system.Info
	inVM, separateKernel bool
}

func (f *facts) has(option string) bool {
	return slices.ContainsFunc(f.SecurityOptions, func(entry string) bool { return strings.HasPrefix(entry+",", "name="+option+",") })
}

func (f *facts) desktop() bool { return strings.HasPrefix(f.OperatingSystem, "Docker Desktop") }

// hasCgroups is false where containers get no cgroup, and so no caps and no freezer.
func (f *facts) hasCgroups() bool { return f.CgroupDriver != "none" }

// Info describes the engine as it is now.
func (e *Engine) Info(ctx context.Context) (engine.Info, error) {
	described, err := e.api.Info(ctx)
	if err != nil {
		return engine.Info{}, e.api.Explain(ctx, "describe itself", err)
	}
	f := &facts{Info: described}
	f.inVM, f.separateKernel = engine.ThisSystem().Compare(engine.System{Hostname: f.Name, Release: f.KernelVersion, Memory: f.MemTotal})
	f.inVM = f.inVM || f.desktop()
	if f.has("userns") {
		return engine.Info{}, api.Errorf(api.CodeNoEngine, "Docker runs with userns-remap, so no container could write to your folders.").
			Then("Use Podman or rootless Docker, or take `userns-remap` out of /etc/docker/daemon.json.")
	}
	e.facts.Store(f)
	info := engine.Info{
		Endpoint: engine.DockerAt + e.api.DaemonHost(), Name: e.api.Name, Version: f.ServerVersion, Rootless: f.has("rootless"),
		Arch: e.arch, CPUs: f.NCPU, Memory: f.MemTotal, InVM: f.inVM, SeparateKernel: f.separateKernel,
		IgnoresCaps: !f.hasCgroups() || !f.CPUCfsQuota || !f.MemoryLimit,
	}
	if socket, is := strings.CutPrefix(e.api.DaemonHost(), "unix://"); is {
		info.Socket = socket
	}
	if !info.InVM {
		info.Storage = f.DockerRootDir
		if usage, err := disk.UsageWithContext(ctx, f.DockerRootDir); err == nil {
			info.FreeDisk = int64(usage.Free)
		}
	}
	info.ExplainCaps(f.CgroupVersion == "1")
	return info, nil
}

// OwnerIsRoot is true where Docker maps the person to root, and has no way to keep their id.
func (e *Engine) OwnerIsRoot() bool {
	f := e.facts.Load()
	if runtime.GOOS != "linux" {
		return false // the VM's file sharing lets any user write
	}
	// Docker Desktop under WSL keeps owners as they are.
	return f.has("rootless") || f.desktop() && !strings.Contains(f.KernelVersion, "WSL")
}

// Dial reaches the guest.
func (e *Engine) Dial(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	return e.api.Dial(ctx, name)
}

func (e *Engine) pauser() freeze.Pauser {
	return freeze.Pauser{Look: e.pauseState, Freeze: e.api.ContainerPause, Thaw: e.api.ContainerUnpause, Explain: e.api.Explain}
}

func (e *Engine) pauseState(ctx context.Context, name string) (freeze.State, error) {
	found, err := e.inspect(ctx, name)
	if !alive(found) {
		return freeze.State{}, err
	}
	state := freeze.State{Alive: true, Frozen: found.State.Paused}
	if f := e.facts.Load(); !f.hasCgroups() && !f.inVM {
		state.Unfreezable = found.State.Pid
	}
	return state, nil
}
