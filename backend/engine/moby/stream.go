package moby

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"sync"

	dockertypes "github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"paddock/backend/internal/bounded"
	"paddock/backend/link"
)

// firstLinks has the standard input and output of each guest that has started and is yet to be dialled, by its container's name.
var firstLinks sync.Map

// StartGuest calls start for a container. If its standard input is open, its streams serve the next Dial. That saves an exec,
// which takes an engine about as long as the start itself.
func (a API) StartGuest(ctx context.Context, name string, openStdin bool, start func() error) error {
	if firstLinks.Delete(name); !openStdin {
		return start()
	}
	stream, err := a.attach(ctx, name)
	if err != nil {
		return start() // its error says more, and an exec can carry the link
	}
	if err := start(); err != nil {
		stream.Close()
		return err
	}
	firstLinks.Store(name, stream)
	go func() {
		<-stream.ended
		if firstLinks.CompareAndDelete(name, stream) {
			stream.Close()
		}
	}()
	return nil
}

// Dial reaches the guest through its own standard input and output after StartGuest, and from then on through those of an exec.
func (a API) Dial(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	if first, unused := firstLinks.LoadAndDelete(name); unused {
		return first.(*bridge), nil
	}
	created, err := a.ContainerExecCreate(ctx, name, container.ExecOptions{
		Cmd: []string{link.GuestPath, "bridge"}, User: "0:0", AttachStdin: true, AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return nil, a.Explain(ctx, "reach into the container", err)
	}
	attached, err := a.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{})
	if err != nil {
		return nil, a.Explain(ctx, "reach into the container", err)
	}
	return newBridge(name, attached), nil
}

// StartAttached calls start for a container, and returns its standard input and output.
func (a API) StartAttached(ctx context.Context, name string, start func() error) (io.ReadWriteCloser, error) {
	stream, err := a.attach(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := start(); err != nil {
		stream.Close()
		return nil, err
	}
	return stream, nil
}

func (a API) attach(ctx context.Context, name string) (*bridge, error) {
	attached, err := a.ContainerAttach(ctx, name, container.AttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
	if err != nil {
		return nil, err
	}
	return newBridge(name, attached), nil
}

func newBridge(name string, attached dockertypes.HijackedResponse) *bridge {
	output, demultiplexed := io.Pipe()
	b := &bridge{output, attached, make(chan struct{})}
	go func() {
		defer close(b.ended)
		var said complaints
		_, err := stdcopy.StdCopy(demultiplexed, &said, attached.Reader)
		if demultiplexed.CloseWithError(err); said.String() != "" {
			slog.Warn("Paddock's helper in a container has complained", "container", name, "said", said.String())
		}
	}()
	return b
}

// complaints is a guest's standard error, of which the engine keeps no log.
type complaints struct{ bounded.Head }

func (c *complaints) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte(link.HangUp)) {
		return 0, io.EOF
	}
	return c.Head.Write(text)
}

type bridge struct {
	*io.PipeReader
	attached dockertypes.HijackedResponse
	ended    chan struct{} // closed when its output has ended
}

func (b *bridge) Write(data []byte) (int, error) { return b.attached.Conn.Write(data) }

func (b *bridge) Close() error {
	b.attached.Close()
	return b.PipeReader.Close()
}
