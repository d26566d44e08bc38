package podman

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/containers/podman/v5/pkg/bindings/containers"

	"paddock/backend/engine"
)

// labelMounts holds the fingerprint of the mounts that a container was made with.
const labelMounts = "paddock.mounts"

func fingerprint(mounts []engine.Mount) string {
	var lines []string
	for _, mount := range mounts {
		lines = append(lines, fmt.Sprintf("%q %q %t", mount.Source, mount.Target, mount.ReadOnly))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, lines)))
}

// savedRef names the image that carries a container's files over to its successor.
func savedRef(name string) string { return "localhost/paddock-saved:" + name }

// retire saves and removes a container whose mounts are not the spec's. The
// engine alone knows how far this got, so it can be cut off anywhere and repeated.
func (e *Engine) retire(ctx context.Context, spec engine.Spec) error {
	found, err := containers.Inspect(e.with(ctx), spec.Name, nil)
	switch {
	case missing(err):
		return nil
	case err != nil:
		return e.explain(ctx, "look the container up", err)
	case found.Config.Labels[labelMounts] == fingerprint(spec.Mounts):
		return nil
	}
	if err := e.Stop(ctx, spec.Name); err != nil {
		return err
	}
	if err := e.Commit(ctx, spec.Name, savedRef(spec.Name)); err != nil {
		return err
	}
	return e.explain(ctx, "remove the old container", e.removeContainer(ctx, spec.Name))
}

// imageFor is what an earlier container of that name left, or else the spec's image.
func (e *Engine) imageFor(ctx context.Context, spec engine.Spec) (string, error) {
	if !spec.Keep {
		return spec.Image, nil
	}
	saved, err := e.ImageID(ctx, savedRef(spec.Name))
	return cmp.Or(saved, spec.Image), err
}

// removeSaved deletes a container's saved image, and with it the earlier ones that it was built on.
func (e *Engine) removeSaved(ctx context.Context, name string) error {
	saved, err := e.ImageID(ctx, savedRef(name))
	if err != nil || saved == "" {
		return err
	}
	return e.RemoveImage(ctx, savedRef(name))
}
