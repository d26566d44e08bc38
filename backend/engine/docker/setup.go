package docker

import (
	"context"

	"paddock/backend/engine"
)

// Setup tells what Docker says of its set-up. Paddock changes none of that.
func (e *Engine) Setup(ctx context.Context) (engine.Setup, error) {
	described, err := e.api.Info(ctx)
	if err != nil {
		return engine.Setup{}, e.api.Explain(ctx, "describe itself", err)
	}
	f := &facts{Info: described}
	return engine.Setup{
		Driver: f.Driver, Runtime: f.DefaultRuntime, Cgroups: "v" + f.CgroupVersion, CgroupManager: f.CgroupDriver, SELinux: f.has("selinux"),
	}, nil
}
