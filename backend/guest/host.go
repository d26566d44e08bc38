//go:build unix

package guest

import (
	"context"
	"crypto/rand"
	"io"
	"net"
	"os"

	"paddock/backend/api"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

const markVariable = "PADDOCK_SANDBOX"

// ServeHost runs a sandbox with no container, until the service ends it.
func ServeHost(ctx context.Context, socket string) error {
	_ = os.Remove(socket) // left by a guest that was killed
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	// Stopping a container ends its background jobs; here they must be found.
	mark := rand.Text()
	if err := os.Setenv(markVariable, mark); err != nil {
		return err
	}
	defer process.KillMarked(markVariable + "=" + mark)
	ServeOn(ctx, listener, func(*link.Stream, link.Request) error {
		return api.Errorf(api.CodeInvalid, "A sandbox with host isolation uses this computer's network as it is.")
	})
	return nil
}

// ServeOn runs a guest in this process. What only a container can answer goes to rest.
func ServeOn(ctx context.Context, listener net.Listener, rest link.Handler) {
	newGuest(computer{rest}).serve(ctx, listener)
}

// computer is the platform of a guest with host isolation.
type computer struct{ rest link.Handler }

func (computer) prepare(link.Hello) (*process.Runner, link.Caps, error) {
	return &process.Runner{}, link.Caps{}, nil
}

func (computer) adopt(conn net.Conn) (io.ReadWriteCloser, error) { return conn, nil }

func (computer) usage() link.Usage { return link.Usage{} }

func (computer) writes() link.Writes { return link.Writes{} }

func (computer) confined() bool { return true }

func (c computer) answer(stream *link.Stream, request link.Request) error {
	return c.rest(stream, request)
}
