package folders

import (
	"context"
	"io"

	"paddock/backend/sandbox"
)

// mounterOwner is the feature that has a mounter running at each start.
type mounterOwner interface {
	sandbox.Feature
	TakeMounter() io.ReadWriteCloser
}

// OpenMounter is the sandbox's mask.OpenMounter.
func (f *Masks) OpenMounter(ctx context.Context) (io.ReadWriteCloser, error) {
	s := f.Sandbox
	if running := sandbox.Of[mounterOwner](s).TakeMounter(); running != nil {
		return running, nil
	}
	on, err := s.Engine(ctx)
	if err != nil {
		return nil, err
	}
	return s.Manager.Loader.Mounter(ctx, on, s.Container(), s.BootDir())
}
