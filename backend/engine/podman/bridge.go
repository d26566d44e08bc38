package podman

import (
	"context"
	"io"

	dockertypes "github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"paddock/backend/link"
)

// Dial reaches the guest through the standard input and output of one exec.
func (e *Engine) Dial(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	created, err := e.docker.ContainerExecCreate(ctx, name, container.ExecOptions{
		Cmd: []string{link.GuestPath, "bridge"}, User: "0:0", AttachStdin: true, AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return nil, e.explain(ctx, "reach into the container", err)
	}
	attached, err := e.docker.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{})
	if err != nil {
		return nil, e.explain(ctx, "reach into the container", err)
	}
	return newBridge(attached), nil
}

func newBridge(attached dockertypes.HijackedResponse) bridge {
	output, demultiplexed := io.Pipe()
	go func() {
		_, err := stdcopy.StdCopy(demultiplexed, io.Discard, attached.Reader)
		demultiplexed.CloseWithError(err)
	}()
	return bridge{output, attached}
}

type bridge struct {
	*io.PipeReader
	attached dockertypes.HijackedResponse
}

func (b bridge) Write(data []byte) (int, error) { return b.attached.Conn.Write(data) }

func (b bridge) Close() error {
	b.attached.Close()
	return b.PipeReader.Close()
}
