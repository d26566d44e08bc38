package docker

import (
	"context"
	"slices"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/volume"

	"paddock/backend/engine"
	"paddock/backend/engine/recreate"
)

func byLabels(labels map[string]string) filters.Args {
	args := filters.NewArgs()
	for _, label := range engine.LabelFilter(labels) {
		args.Add("label", label)
	}
	return args
}

// ListImages lists the images that have all these labels.
func (e *Engine) ListImages(ctx context.Context, labels map[string]string) (objects []engine.Object, err error) {
	found, err := e.api.ImageList(ctx, image.ListOptions{All: true, Filters: byLabels(labels)})
	for _, one := range found {
		names := slices.DeleteFunc(one.RepoTags, func(name string) bool { return name == "<none>:<none>" })
		objects = append(objects, engine.Object{
			ID: bareID(one.ID), Names: names, Labels: one.Labels, Size: one.Size,
			Created: time.Unix(one.Created, 0), Image: bareID(one.ParentID),
		})
	}
	return objects, e.api.Explain(ctx, "list images", err)
}

// ListContainers lists the containers that have all these labels.
func (e *Engine) ListContainers(ctx context.Context, labels map[string]string) (objects []engine.Object, err error) {
	found, err := e.api.ContainerList(ctx, container.ListOptions{All: true, Filters: byLabels(labels)})
	for _, one := range found {
		objects = append(objects, engine.Object{
			ID: nameOf(one), Labels: one.Labels, Created: time.Unix(one.Created, 0), Image: bareID(one.ImageID),
		})
	}
	return objects, e.api.Explain(ctx, "list containers", err)
}

// ListVolumes lists the volumes that have all these labels.
func (e *Engine) ListVolumes(ctx context.Context, labels map[string]string) (objects []engine.Object, err error) {
	found, err := e.api.VolumeList(ctx, volume.ListOptions{Filters: byLabels(labels)})
	for _, one := range found.Volumes {
		object := engine.Object{ID: one.Name, Labels: one.Labels, Path: one.Mountpoint}
		object.Created, _ = time.Parse(time.RFC3339, one.CreatedAt) // a plugin's volume may not tell
		objects = append(objects, object)
	}
	return objects, e.api.Explain(ctx, "list volumes", err)
}

// RemoveVolume deletes a volume that no container uses.
func (e *Engine) RemoveVolume(ctx context.Context, name string) error {
	if err := e.api.VolumeRemove(ctx, name, false); !errdefs.IsNotFound(err) {
		return e.api.Explain(ctx, "remove the volume "+name, err)
	}
	return nil
}

// LayerSize implements engine.Gauge.
func (e *Engine) LayerSize(ctx context.Context, name string) (int64, error) {
	found, _, err := e.api.ContainerInspectWithRaw(ctx, name, true)
	if err != nil && !errdefs.IsNotFound(err) {
		return 0, e.api.Explain(ctx, "measure the container", err)
	}
	if err != nil || found.SizeRw == nil {
		return 0, nil
	}
	return max(*found.SizeRw, 0), nil
}

// Sizes measures the container's own layer, with the volumes that its image declares, and its home.
func (e *Engine) Sizes(ctx context.Context, name string) (sizes engine.Sizes, err error) {
	if sizes.Root, err = e.LayerSize(ctx, name); err != nil {
		return sizes, err
	}
	// Docker 20.10 measures everything else too, and refuses to count twice at once.
	e.measuring.Lock()
	defer e.measuring.Unlock()
	usage, err := e.api.DiskUsage(ctx, types.DiskUsageOptions{Types: []types.DiskUsageObject{types.VolumeObject}})
	for _, one := range usage.Volumes {
		switch {
		case one.Labels[recreate.LabelContainer] != name || one.UsageData == nil:
		case one.Name == name:
			sizes.Home = max(one.UsageData.Size, 0)
		default:
			sizes.Root += max(one.UsageData.Size, 0)
		}
	}
	return sizes, e.api.Explain(ctx, "measure the volumes", err)
}

// LayerBytes adds up an image's layers.
func (e *Engine) LayerBytes(ctx context.Context, id string) (int64, error) {
	found, err := e.api.ImageInspect(ctx, id)
	return found.Size, e.api.Explain(ctx, "measure an image", err)
}
