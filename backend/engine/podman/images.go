package podman

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/containers/podman/v5/pkg/bindings/containers"
	"github.com/containers/podman/v5/pkg/bindings/images"
	"github.com/containers/podman/v5/pkg/domain/entities/types"

	"paddock/backend/engine"
	"paddock/backend/engine/recreate"
)

// ImageID returns the image's id, or "" if it is missing.
func (e *Engine) ImageID(ctx context.Context, ref string) (string, error) {
	found, err := steps{e}.Image(ctx, ref)
	return found.ID, err
}

// Pull downloads an image. Layers that are complete are kept when it fails.
func (e *Engine) Pull(ctx context.Context, ref string, report func(engine.Progress)) error {
	return despiteRaces(nil, func(io.Reader) error { return e.docker.Pull(ctx, ref, report) })
}

// Load stores a saved image under ref.
func (e *Engine) Load(ctx context.Context, archive io.Reader, ref string) error {
	var loaded *types.ImageLoadReport
	err := despiteRaces(archive, func(archive io.Reader) (err error) {
		loaded, err = images.Load(e.with(ctx), archive)
		return err
	})
	if err == nil && len(loaded.Names) == 0 {
		err = errors.New("it holds no image")
	}
	if err == nil {
		repository, tag := split(ref)
		err = images.Tag(e.with(ctx), loaded.Names[0], tag, repository, nil)
	}
	return e.explain(ctx, "load the image file", err)
}

// Import stores a root file system under ref.
func (e *Engine) Import(ctx context.Context, rootfs io.Reader, ref string, labels map[string]string) error {
	var changes []string
	for key, value := range labels {
		changes = append(changes, "LABEL "+key+"="+value)
	}
	err := despiteRaces(rootfs, func(rootfs io.Reader) error {
		_, err := images.Import(e.with(ctx), rootfs, new(images.ImportOptions).WithReference(ref).WithChanges(changes))
		return err
	})
	return e.explain(ctx, "import the image", err)
}

// Commit stores a container's files under ref.
func (e *Engine) Commit(ctx context.Context, container, ref string) error {
	repository, tag := split(ref)
	return e.commit(ctx, container, new(containers.CommitOptions).WithRepo(repository).WithTag(tag))
}

func (e *Engine) commit(ctx context.Context, container string, options *containers.CommitOptions) error {
	return e.explain(ctx, "save the image", despiteRaces(nil, func(io.Reader) error {
		_, err := containers.Commit(e.with(ctx), container, options)
		return err
	}))
}

// Snapshot stores a container's files under ref, for other containers to start from.
func (e *Engine) Snapshot(ctx context.Context, container, ref string, labels map[string]string) error {
	if err := recreate.CheckRoom(ctx, e, container); err != nil {
		return err
	}
	facts, err := e.knownFacts(ctx)
	if err != nil {
		return err
	}
	found, err := e.inspect(ctx, container)
	if err != nil {
		return err
	}
	repository, tag := split(ref)
	options := new(containers.CommitOptions).WithRepo(repository).WithTag(tag).WithChanges(recreate.Disown(labels)).
		WithPause(found != nil && found.State.Status == "running" && hasFreezer(facts.Host))
	return e.commit(ctx, container, options)
}

// RemoveImage deletes an image, or one name of it, and leaves its parents.
func (e *Engine) RemoveImage(ctx context.Context, ref string) error {
	_, errs := images.Remove(e.with(ctx), []string{ref}, new(images.RemoveOptions).WithNoPrune(true).WithIgnore(true))
	return e.explain(ctx, "remove the image "+ref, errors.Join(errs...))
}

// split parts a reference of Paddock's own, which always has a tag.
func split(ref string) (repository, tag string) {
	at := strings.LastIndexByte(ref, ':')
	return ref[:at], ref[at+1:]
}
