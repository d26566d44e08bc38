package docker

import (
	"context"
	"io"

	"paddock/backend/engine"
	"paddock/backend/link"
)

var _ engine.Gauge = (*Engine)(nil)

// Measure implements engine.Gauge.
func (e *Engine) Measure(ctx context.Context, spec engine.Spec) (io.ReadWriteCloser, error) {
	return e.startMounter(ctx, spec, link.MeasureCommand)
}
