package launch

import (
	"context"
	"io"

	"paddock/backend/engine"
)

// MounterWith is Mounter for one that has those mounts too, as link.Shares needs.
func (l *Loader) MounterWith(
	ctx context.Context, on engine.Engine, container, bootDir string, mounts []engine.Mount,
) (io.ReadWriteCloser, error) {
	mounter, spec, err := l.planMounter(ctx, on, container, bootDir)
	if err != nil {
		return nil, err
	}
	spec.Mounts = append(spec.Mounts, mounts...)
	return mounter.Mounter(ctx, spec)
}
