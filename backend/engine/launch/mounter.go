package launch

import (
	"bytes"
	"context"
	"io"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// Mounter starts a mounter for the running container whose guest files are in bootDir.
func (l *Loader) Mounter(ctx context.Context, on engine.Engine, container, bootDir string) (io.ReadWriteCloser, error) {
	mounter, spec, err := l.planMounter(ctx, on, container, bootDir)
	if err != nil {
		return nil, err
	}
	return mounter.Mounter(ctx, spec)
}

func (l *Loader) planMounter(ctx context.Context, on engine.Engine, container, bootDir string) (engine.Mounter, engine.Spec, error) {
	spec := engine.Spec{
		Name: container, Image: l.MounterImage(), Labels: l.Labels("mounter"),
		Mounts: []engine.Mount{{Source: bootDir, Target: link.BootDir, ReadOnly: true}},
	}
	mounter, err := engine.As[engine.Mounter](on)
	if err == nil {
		err = l.importEmpty(ctx, on, spec)
	}
	return mounter, spec, err
}

// importEmpty makes the mounters' image, if it is missing. It is empty, so that nothing but the guest can run with their rights.
func (l *Loader) importEmpty(ctx context.Context, on engine.Engine, spec engine.Spec) error {
	if id, err := on.ImageID(ctx, spec.Image); err != nil || id != "" {
		return err
	}
	l.importing.Lock()
	defer l.importing.Unlock()
	if id, err := on.ImageID(ctx, spec.Image); err != nil || id != "" {
		return err
	}
	const emptyArchive = 1024 // zeros
	return on.Import(ctx, bytes.NewReader(make([]byte, emptyArchive)), spec.Image, spec.Labels)
}
