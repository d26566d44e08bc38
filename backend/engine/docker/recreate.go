package docker

import (
	"context"
	"strings"

	"github.com/containerd/errdefs"

	"paddock/backend/engine/recreate"
)

// deepest leaves room below the 125 layers that Docker allows.
const deepest = 100

// steps are Docker's part in recreating a container.
type steps struct{ *Engine }

func (s steps) Image(ctx context.Context, ref string) (recreate.Image, error) {
	found, err := s.api.ImageInspect(ctx, ref)
	switch {
	case errdefs.IsNotFound(err) || errdefs.IsInvalidArgument(err): // a pull says what is wrong with a name
		return recreate.Image{}, nil
	case err != nil:
		return recreate.Image{}, s.api.Explain(ctx, "look up the image "+ref, err)
	}
	image := recreate.Image{ID: bareID(found.ID), Layers: found.RootFS.Layers}
	if found.Config != nil {
		image.Labels = found.Config.Labels
	}
	return image, nil
}

// Commit adds a layer each time, so it starts over with a single one when there are too many.
func (s steps) Commit(ctx context.Context, name, ref string) error {
	found, err := s.api.ContainerInspect(ctx, name)
	if err != nil {
		return s.api.Explain(ctx, "look the container up", err)
	}
	image, err := s.Image(ctx, found.Image)
	if err != nil {
		return err
	}
	if len(image.Layers) < deepest {
		return s.Engine.Commit(ctx, name, ref)
	}
	env := map[string]string{}
	for _, entry := range found.Config.Env {
		key, value, _ := strings.Cut(entry, "=")
		env[key] = value
	}
	settings := append(changes("ENV", env), changes("LABEL", found.Config.Labels)...)
	for target := range found.Config.Volumes {
		settings = append(settings, `VOLUME ["`+quoted.Replace(target)+`"]`)
	}
	files, err := s.api.ContainerExport(ctx, name)
	if err == nil {
		defer files.Close()
		err = s.importWith(ctx, files, ref, settings)
	}
	return s.api.Explain(ctx, "save the image", err)
}

func (s steps) Discard(ctx context.Context, name string) error { return s.removeContainer(ctx, name) }

// Detach has nothing to do, as Docker's images share their layers.
func (steps) Detach(context.Context, string) error { return nil }
