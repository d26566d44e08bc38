package folders

import (
	"context"
	"io"
)

// OpenMounter is the sandbox's mask.OpenMounter.
func (f *Masks) OpenMounter(ctx context.Context) (io.ReadWriteCloser, error) {
	s := f.Sandbox
	on, err := s.Engine(ctx)
	if err != nil {
		return nil, err
	}
	return s.Manager.Loader.Mounter(ctx, on, s.Container(), s.BootDir())
}
