package docker

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/volume"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/recreate"
	"paddock/backend/link"
)

var errNameTaken = api.Errorf(api.CodeConflict, "Docker holds a half-made container of this sandbox's name.").
	Then("Try again. If it stays, restart Docker.")

// Run starts the container, creating it if there is none that fits the spec.
func (e *Engine) Run(ctx context.Context, spec engine.Spec) error {
	err := e.run(ctx, spec)
	// The engine may be finishing what a killed service asked of it.
	for tries := 0; errors.Is(err, errNameTaken) && tries < 30; tries++ {
		time.Sleep(300 * time.Millisecond)
		err = e.run(ctx, spec)
	}
	return err
}

func (e *Engine) run(ctx context.Context, spec engine.Spec) error {
	found, err := e.inspect(ctx, spec.Name)
	if err != nil {
		return err
	}
	if found == nil {
		return e.createAndStart(ctx, spec)
	}
	// Its removal has begun, and it can never start again.
	retired := found.State.Dead || found.State.Status == container.StateRemoving
	if retired {
		err = e.removeContainer(ctx, spec.Name)
	} else {
		retired, err = recreate.Retire(ctx, steps{e}, spec, recreate.Container{Image: bareID(found.Image), Labels: found.Config.Labels})
	}
	switch {
	case err != nil:
		return err
	case retired:
		return e.createAndStart(ctx, spec)
	}
	if err := e.Resize(ctx, spec.Name, spec.Caps); err != nil {
		return err
	}
	if alive(found) {
		return e.Resume(ctx, spec.Name)
	}
	return e.api.Explain(ctx, "start the container", e.start(ctx, spec.Name, found.Config.OpenStdin))
}

func (e *Engine) start(ctx context.Context, name string, openStdin bool) error {
	return e.api.StartGuest(ctx, name, openStdin, func() error { return e.api.ContainerStart(ctx, name, container.StartOptions{}) })
}

func (e *Engine) createAndStart(ctx context.Context, spec engine.Spec) error {
	spec, err := recreate.Successor(ctx, steps{e}, spec)
	if err != nil {
		return err
	}
	image, err := e.api.ImageInspect(ctx, spec.Image)
	if err != nil {
		return e.api.Explain(ctx, "start a container", err)
	}
	var declared []string
	if image.Config != nil {
		declared = slices.Sorted(maps.Keys(image.Config.Volumes))
	}
	config, host := generate(spec, declared, e.facts.Load())
	_, err = e.api.ContainerCreate(ctx, config, host, nil, nil, spec.Name)
	if errdefs.IsConflict(err) {
		return errNameTaken
	}
	if err == nil {
		if err = e.start(ctx, spec.Name, config.OpenStdin); err != nil {
			_ = e.removeContainer(ctx, spec.Name) // the start's error says more
		}
	}
	return e.api.Explain(ctx, "start a container", err)
}

// inspect returns nil for a missing container.
func (e *Engine) inspect(ctx context.Context, name string) (*container.InspectResponse, error) {
	found, err := e.api.ContainerInspect(ctx, name)
	switch {
	case errdefs.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, e.api.Explain(ctx, "look the container up", err)
	}
	return &found, nil
}

func alive(found *container.InspectResponse) bool { return found != nil && found.State.Running }

// Running reports whether the container runs or is paused.
func (e *Engine) Running(ctx context.Context, name string) (bool, error) {
	found, err := e.inspect(ctx, name)
	return alive(found), err
}

// Resize changes a container's caps.
func (e *Engine) Resize(ctx context.Context, name string, caps link.Caps) error {
	_, err := e.api.ContainerUpdate(ctx, name, container.UpdateConfig{Resources: resources(caps, e.facts.Load())})
	return e.api.Explain(ctx, "change the caps", err)
}

// Labelled lists the containers that have all these labels.
func (e *Engine) Labelled(ctx context.Context, labels map[string]string) (names []string, err error) {
	found, err := e.api.ContainerList(ctx, container.ListOptions{All: true, Filters: byLabels(labels)})
	for _, one := range found {
		names = append(names, nameOf(one))
	}
	return names, e.api.Explain(ctx, "list containers", err)
}

func nameOf(one container.Summary) string {
	if len(one.Names) == 0 { // it is being removed
		return one.ID
	}
	return strings.TrimPrefix(one.Names[0], "/")
}

// Stop kills the container.
func (e *Engine) Stop(ctx context.Context, name string) error {
	defer e.removeMounters(ctx, name)()
	err := e.api.ContainerStop(ctx, name, container.StopOptions{Signal: "KILL", Timeout: new(0)})
	if err != nil && !errdefs.IsNotFound(err) {
		// A guest that ends by itself at this moment makes the stop fail.
		if running, checkErr := e.Running(ctx, name); running || checkErr != nil {
			return e.api.Explain(ctx, "stop the container", err)
		}
	}
	return nil
}

// Remove deletes the container, its volumes and its saved images.
func (e *Engine) Remove(ctx context.Context, name string) error {
	defer e.removeMounters(ctx, name)()
	if err := e.removeContainer(ctx, name); err != nil {
		return err
	}
	if err := recreate.Forget(ctx, steps{e}, name); err != nil {
		return err
	}
	kept, err := e.api.VolumeList(ctx, volume.ListOptions{Filters: byLabels(map[string]string{recreate.LabelContainer: name})})
	if err != nil {
		return e.api.Explain(ctx, "list volumes", err)
	}
	for _, one := range kept.Volumes {
		if err := e.RemoveVolume(ctx, one.Name); err != nil {
			return err
		}
	}
	return nil
}

// removeContainer takes the container's nameless volumes with it.
func (e *Engine) removeContainer(ctx context.Context, name string) error {
	options := container.RemoveOptions{Force: true, RemoveVolumes: true}
	err := e.api.ContainerRemove(ctx, name, options)
	// Another removal is under way.
	for tries := 0; errdefs.IsConflict(err) && tries < 600; tries++ {
		time.Sleep(50 * time.Millisecond)
		err = e.api.ContainerRemove(ctx, name, options)
	}
	if errdefs.IsNotFound(err) {
		return nil
	}
	return e.api.Explain(ctx, "remove the container", err)
}
