package podman

import (
	"context"

	"github.com/containers/podman/v5/pkg/bindings/volumes"

	"paddock/backend/engine"
)

// Setup tells how the engine is set up now.
func (e *Engine) Setup(ctx context.Context) (engine.Setup, error) {
	if _, err := e.Info(ctx); err != nil {
		return engine.Setup{}, err
	}
	facts := e.facts.Load()
	kept, err := volumes.List(e.with(ctx), nil)
	if err != nil {
		return engine.Setup{}, e.explain(ctx, "list volumes", err)
	}
	host, store := facts.Host, facts.Store
	setup := engine.Setup{
		Driver: store.GraphDriverName, DriverFile: store.ConfigFile, RunFolder: store.RunRoot,
		Images: store.ImageStore.Number, Containers: store.ContainerStore.Number, Volumes: len(kept),
		Cgroups: host.CgroupsVersion, CgroupManager: host.CgroupManager, Controllers: host.CgroupControllers,
		OneID:   host.Security.Rootless && min(len(host.IDMappings.UIDMap), len(host.IDMappings.GIDMap)) < 2,
		SELinux: host.Security.SELinuxEnabled,
	}
	if host.OCIRuntime != nil {
		setup.Runtime = host.OCIRuntime.Name
	}
	if proven := e.runtime.Load(); proven != nil && *proven != setup.Runtime {
		setup.StandIn = *proven
	}
	return setup, nil
}
