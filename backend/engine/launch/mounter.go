package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// Mounter starts a mounter for the running container whose guest files are in bootDir.
func (l *Loader) Mounter(ctx context.Context, on engine.Engine, container, bootDir string) (io.ReadWriteCloser, error) {
	mounter, err := engine.As[engine.Mounter](on)
	if err != nil {
		return nil, err
	}
	spec := engine.Spec{
		Name: container, Image: l.ImageRef("empty"), Labels: l.Labels("mounter"),
		Mounts: []engine.Mount{{Source: bootDir, Target: link.BootDir, ReadOnly: true}},
	}
	if err := l.importEmpty(ctx, on, spec); err != nil {
		return nil, err
	}
	return mounter.Mounter(ctx, spec)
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

// Redirect has a mounter lead a running container's outgoing TCP connections to its guest. It may be repeated.
func (l *Loader) Redirect(ctx context.Context, on engine.Engine, container, bootDir string) error {
	// Not cancelled halfway, or the engine would finish making a container that nobody starts.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	mounter, err := l.Mounter(ctx, on, container, bootDir)
	if err != nil {
		return err
	}
	defer mounter.Close()
	defer context.AfterFunc(ctx, func() { mounter.Close() })()
	var failures []link.MountFailure
	if json.NewEncoder(mounter).Encode([]link.Mount{{Redirect: true}}) != nil || json.NewDecoder(mounter).Decode(&failures) != nil {
		return errors.New("the helper container does not answer")
	}
	if len(failures) > 0 {
		return errors.New(failures[0].Cause)
	}
	return nil
}
