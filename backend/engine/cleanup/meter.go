package cleanup

import (
	"context"
	"errors"

	"paddock/backend/engine"
	"paddock/backend/internal/treesize"
)

// meter measures what is this data folder's, and nothing else: an engine's own count walks the files of all that it holds.
// It remembers each size, by the folder or the container, for the further surveys of one cleaning. A nil meter measures nothing.
type meter map[string]int64

// folder adds up the files that can be seen.
func (m meter) folder(path string) int64 {
	if _, known := m[path]; !known && m != nil {
		m[path], _ = treesize.Of(path, false)
	}
	return m[path]
}

// measure gives this data folder's containers and volumes in one engine their sizes.
func (c *Cleaner) measure(ctx context.Context, m meter, at *contents, info engine.Info) (err error) {
	gauge, can := at.Engine.(engine.Gauge)
	if m == nil || !can {
		return nil
	}
	var closed []*engine.Object
	unmeasured := map[string]*engine.Object{}
	for kind, objects := range map[string][]engine.Object{"container": at.containers, "volume": at.volumes} {
		for i := range objects {
			object, key := &objects[i], at.key+" "+kind+" "+objects[i].ID
			size, known := m[key]
			if object.Size = size; known || kind == "container" && !c.ownsContainer(*object) {
				continue
			}
			if unmeasured[key] = object; kind == "container" {
				err = errors.Join(err, locateLayer(ctx, gauge, object))
			}
			if object.Path != "" && !walk(object, info) {
				closed = append(closed, object)
			}
		}
	}
	if err = errors.Join(err, c.measureClosed(ctx, at, info.Arch, closed)); err != nil {
		return err
	}
	for key, object := range unmeasured {
		m[key] = object.Size
	}
	return nil
}

// walk measures an object from here, if all of it can be seen from here.
func walk(object *engine.Object, info engine.Info) bool {
	if info.InVM {
		return false
	}
	size, refusal := treesize.Of(object.Path, true)
	object.Size = size
	return refusal == nil
}

// locateLayer finds the folder of a container's own files. Where it has none that is known, the engine measures them.
func locateLayer(ctx context.Context, gauge engine.Gauge, container *engine.Object) error {
	found, err := gauge.Locate(ctx, container.ID)
	if container.Path = found.Root; err == nil && found.Root == "" {
		container.Size, err = gauge.LayerSize(ctx, container.ID)
	}
	return err
}

func (c *Cleaner) measureClosed(ctx context.Context, at *contents, arch string, closed []*engine.Object) error {
	var folders []string
	for _, object := range closed {
		folders = append(folders, object.Path)
	}
	if len(folders) == 0 {
		return nil
	}
	sizes, err := c.Loader.Measure(ctx, at.Engine, arch, folders)
	for i, size := range sizes {
		closed[i].Size = size
	}
	return err
}
