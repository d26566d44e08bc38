package moby

import (
	"context"
	"errors"
	"fmt"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"paddock/backend/internal/bounded"
	"paddock/backend/link"
)

// RunGuest runs a short command of the guest's program as root, beside the guest, and returns the start of what it prints.
func (a API) RunGuest(ctx context.Context, name string, args ...string) (string, error) {
	created, err := a.ContainerExecCreate(ctx, name, container.ExecOptions{
		Cmd: append([]string{link.GuestPath}, args...), User: "0:0", AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return "", err
	}
	attached, err := a.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{})
	if err != nil {
		return "", err
	}
	defer attached.Close()
	defer context.AfterFunc(ctx, attached.Close)()
	var printed, complaint bounded.Head
	if _, err = stdcopy.StdCopy(&printed, &complaint, attached.Reader); complaint.String() != "" {
		err = errors.Join(err, fmt.Errorf("%.200q", complaint.String()))
	}
	return printed.String(), err
}
