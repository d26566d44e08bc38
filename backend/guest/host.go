//go:build unix

package guest

import (
	"context"
	"net"
	"os"

	"paddock/backend/link"
	"paddock/backend/process"
)

// ServeHost runs a sandbox with no container, until the service ends it.
func ServeHost(ctx context.Context, socket string) error {
	_ = os.Remove(socket) // left by a guest that was killed
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	newGuest(computer{}).serve(ctx, listener)
	return nil
}

// computer is the place of a guest with host isolation.
type computer struct{}

func (computer) settle(link.Hello) (*process.Runner, link.Caps, error) {
	return &process.Runner{}, link.Caps{}, nil
}

func (computer) usage() link.Usage { return link.Usage{} }

func (computer) confined() bool { return true }
