package folders

import (
	"bytes"
	"context"
	"io"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// OpenMounter is the sandbox's mask.OpenMounter.
func (f *Masks) OpenMounter(ctx context.Context) (io.ReadWriteCloser, error) {
	s := f.Sandbox
	on, err := s.Engine(ctx)
	if err != nil {
		return nil, err
	}
	mounter, err := engine.As[engine.Mounter](on)
	if err != nil {
		return nil, err
	}
	// The image is empty, so that nothing but the guest can run with the mounter's rights.
	const emptyArchive = 1024 // zeros
	image, labels := s.Manager.Loader.ImageRef("empty"), s.Manager.Loader.Labels("mounter")
	id, err := on.ImageID(ctx, image)
	if err == nil && id == "" {
		err = on.Import(ctx, bytes.NewReader(make([]byte, emptyArchive)), image, labels)
	}
	if err != nil {
		return nil, err
	}
	return mounter.Mounter(ctx, engine.Spec{
		Name: s.Container(), Image: image, Labels: labels, Mounts: []engine.Mount{{Source: s.BootDir(), Target: link.BootDir, ReadOnly: true}},
	})
}
