// Package moby holds what Podman and Docker both do through Docker's API: the
// stream to a guest, and pulls with progress.
package moby

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/docker/docker/client"

	"paddock/backend/api"
)

// API is one engine's Docker API.
type API struct {
	*client.Client
	// Name is the engine's, as in "Podman".
	Name string
	// Stopped is the error for an engine that does not answer.
	Stopped error
}

func (a API) program() string { return strings.ToLower(a.Name) }

// Explain words an engine's error for a person.
func (a API) Explain(ctx context.Context, action string, err error) error {
	_, network := errors.AsType[*net.OpError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		return api.Errorf(api.CodeNoEngine, "%s took too long to %s.", a.Name, action).
			Then("Check that `%s ps` answers, and try again.", a.program())
	case network || errors.Is(err, io.EOF) || client.IsErrConnectionFailed(err):
		return a.Stopped
	}
	cause := strings.TrimPrefix(err.Error(), "Error response from daemon: ")
	return api.Errorf(api.CodeUnavailable, "%s could not %s: %s.", a.Name, action, fmt.Sprintf("%.600s", cause)).
		Then("Run `paddock doctor` to check this computer.")
}
