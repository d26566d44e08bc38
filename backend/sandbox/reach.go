package sandbox

import (
	"context"
	"net"
	"slices"
	"sync"

	"paddock/backend/api"
	"paddock/backend/link"
)

// Reach is what a sandbox has of this computer, and so what a device needs to enter it. One that does not exist has nothing.
func (m *Manager) Reach(name string) api.Allowances {
	b, err := m.find(name)
	if err != nil {
		return api.Allowances{}
	}
	record := m.read(b).record
	return api.Allowances{
		Host:    record.Isolation == api.Host || record.SSHAgent || record.Containers,
		Folders: slices.ContainsFunc(record.Folders, func(folder api.Folder) bool { return folder.Sent == "" && folder.Path != m.workspace(record) }),
	}
}

// DialPort connects to a server that listens inside a container. The sandbox is not idle until the connection is closed.
func (m *Manager) DialPort(ctx context.Context, name string, inside int) (_ net.Conn, err error) {
	release := m.HoldAwake(name)
	defer func() {
		if err != nil {
			release()
		}
	}()
	b, s, err := m.running(ctx, name)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(m.ports(b), func(listening api.Port) bool { return listening.Port == inside }) {
		return nil, api.Errorf(api.CodeNotFound, "Nothing listens on port %d in that sandbox.", inside).Then("Start its server, and try again.")
	}
	stream, err := s.session.Open(link.OpDial, inside)
	if err != nil {
		return nil, err
	}
	return heldPipe{stream.Pipe(), sync.OnceFunc(release)}, nil
}

// heldPipe calls release when it is closed.
type heldPipe struct {
	*link.Pipe
	release func()
}

func (p heldPipe) Close() error {
	defer p.release()
	return p.Pipe.Close()
}

type deviceKey struct{}

// ForDevice marks a call as another computer's. A sandbox that it makes opens no port on this one by itself.
func ForDevice(ctx context.Context) context.Context { return context.WithValue(ctx, deviceKey{}, true) }

func isForDevice(ctx context.Context) bool { return ctx.Value(deviceKey{}) != nil }
