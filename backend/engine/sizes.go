package engine

import (
	"context"
	"io"
)

// Gauge measures single containers and volumes, at a cost that does not depend on what else the engine holds.
type Gauge interface {
	Locator
	// LayerSize is the apparent bytes that a container has written outside its volumes. That of a missing one is 0.
	LayerSize(ctx context.Context, name string) (int64, error)
	// Measure runs `guest measure` as a mounter would run, and returns its standard input and output.
	// The sources of the mounts in link.MeasureDir are paths on the engine's own machine.
	Measure(ctx context.Context, spec Spec) (io.ReadWriteCloser, error)
}
