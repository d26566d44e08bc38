package podman

import (
	"context"
	"net/http"
	"time"

	handlerTypes "github.com/containers/podman/v5/pkg/api/handlers/types"
	"github.com/containers/podman/v5/pkg/bindings/containers"
	"github.com/containers/podman/v5/pkg/bindings/images"
	"github.com/containers/podman/v5/pkg/bindings/system"
	"github.com/containers/podman/v5/pkg/bindings/volumes"
	"github.com/containers/podman/v5/pkg/domain/entities/types"

	"paddock/backend/engine"
)

// retryOnChange repeats a question that Podman fails whenever something is made or removed while it looks.
func retryOnChange[T any](ask func() (T, error)) (T, error) {
	answer, err := ask()
	for tries := 1; hasStatus(err, http.StatusInternalServerError) && tries < 12; tries++ {
		time.Sleep(time.Duration(tries) * 20 * time.Millisecond)
		answer, err = ask()
	}
	return answer, err
}

func byLabels(labels map[string]string) map[string][]string {
	if len(labels) == 0 {
		return nil
	}
	return map[string][]string{"label": engine.LabelFilter(labels)}
}

func (e *Engine) list(ctx context.Context, labels map[string]string) ([]types.ListContainer, error) {
	return retryOnChange(func() ([]types.ListContainer, error) {
		return containers.List(e.with(ctx), new(containers.ListOptions).WithAll(true).WithFilters(byLabels(labels)))
	})
}

// ListImages lists the images that have all these labels.
func (e *Engine) ListImages(ctx context.Context, labels map[string]string) (objects []engine.Object, err error) {
	// Podman 4 finds no image when it is asked for two labels.
	filters := byLabels(labels)
	if len(labels) > 1 {
		filters["label"] = filters["label"][:1]
	}
	found, err := retryOnChange(func() ([]*types.ImageSummary, error) {
		return images.List(e.with(ctx), new(images.ListOptions).WithAll(true).WithFilters(filters))
	})
	for _, one := range found {
		if engine.HasLabels(one.Labels, labels) {
			objects = append(objects, engine.Object{
				ID: one.ID, Names: one.Names, Labels: one.Labels, Size: one.Size,
				Created: time.Unix(one.Created, 0), Image: one.ParentId,
			})
		}
	}
	return objects, e.explain(ctx, "list images", err)
}

// ListContainers lists the containers that have all these labels.
func (e *Engine) ListContainers(ctx context.Context, labels map[string]string) (objects []engine.Object, err error) {
	found, err := e.list(ctx, labels)
	for _, one := range found {
		objects = append(objects, engine.Object{ID: one.Names[0], Labels: one.Labels, Created: one.Created, Image: one.ImageID})
	}
	return objects, e.explain(ctx, "list containers", err)
}

// ListVolumes lists the volumes that have all these labels.
func (e *Engine) ListVolumes(ctx context.Context, labels map[string]string) (objects []engine.Object, err error) {
	// Podman 4 lists a volume that has any one of them.
	found, err := volumes.List(e.with(ctx), new(volumes.ListOptions).WithFilters(byLabels(labels)))
	for _, one := range found {
		if engine.HasLabels(one.Labels, labels) {
			objects = append(objects, engine.Object{ID: one.Name, Labels: one.Labels, Path: one.Mountpoint, Created: one.CreatedAt})
		}
	}
	return objects, e.explain(ctx, "list volumes", err)
}

func (e *Engine) volumeSizes(ctx context.Context) (map[string]int64, error) {
	usage, err := retryOnChange(func() (*types.SystemDfReport, error) { return system.DiskUsage(e.with(ctx), nil) })
	if err != nil {
		return nil, e.explain(ctx, "measure the volumes", err)
	}
	sizes := map[string]int64{}
	for _, volume := range usage.Volumes {
		sizes[volume.VolumeName] = volume.Size
	}
	return sizes, nil
}

// RemoveVolume deletes a volume that no container uses.
func (e *Engine) RemoveVolume(ctx context.Context, name string) error {
	if err := volumes.Remove(e.with(ctx), name, nil); !missing(err) {
		return e.explain(ctx, "remove the volume "+name, err)
	}
	return nil
}

// LayerSize implements engine.Gauge.
func (e *Engine) LayerSize(ctx context.Context, name string) (int64, error) {
	found, err := containers.Inspect(e.with(ctx), name, new(containers.InspectOptions).WithSize(true))
	if err != nil && !missing(err) {
		return 0, e.explain(ctx, "measure the container", err)
	}
	if err != nil || found.SizeRw == nil {
		return 0, nil
	}
	return *found.SizeRw, nil
}

// Sizes measures the container's own layer and its home.
func (e *Engine) Sizes(ctx context.Context, name string) (sizes engine.Sizes, err error) {
	if sizes.Root, err = e.LayerSize(ctx, name); err != nil {
		return sizes, err
	}
	homes, err := e.volumeSizes(ctx)
	sizes.Home = homes[name]
	return sizes, err
}

// LayerBytes adds up an image's layers.
func (e *Engine) LayerBytes(ctx context.Context, id string) (bytes int64, err error) {
	steps, err := retryOnChange(func() ([]*handlerTypes.HistoryResponse, error) { return images.History(e.with(ctx), id, nil) })
	for _, step := range steps {
		bytes += step.Size
	}
	return bytes, e.explain(ctx, "measure an image", err)
}
