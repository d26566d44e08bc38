package link

import (
	"context"
	"encoding/json"
	"time"
)

// RestartTimeout is how long a guest's question or connection waits for a service that is restarting.
const RestartTimeout = time.Minute

// Asker opens a stream from a guest to the service, and waits up to timeout for one that is restarting.
type Asker func(ctx context.Context, timeout time.Duration, op Op, args any) (*Stream, error)

// WithArgs decodes a request's arguments and passes them to handle.
func WithArgs[T any](request Request, handle func(T) error) error {
	var args T
	if err := json.Unmarshal(request.Args, &args); err != nil {
		return err
	}
	return handle(args)
}
