package ssh

import (
	"context"

	"paddock/backend/remote/tunnel"
)

// Dial returns a connection to the socket of the service on a server, until ctx ends.
func Dial(ctx context.Context, address, authSock string, options tunnel.Options) (*tunnel.Conn, error) {
	target, err := ParseTarget(address)
	if err != nil {
		return nil, err
	}
	s, err := start(ctx, target, authSock)
	if err != nil {
		return nil, err
	}
	return tunnel.Open(s, target.Host, options)
}
