package kubernetes

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/internal/atomicfile"
)

// ownRefs begins the names of the images that Paddock makes. Any other name is its own id, and the nodes download it when they need it.
const ownRefs = "localhost/paddock-"

// image is a registry's image with the layers that go on top, the lowest first. Its JSON is a stored format.
type image struct {
	Base    string            `json:"base"`
	Layers  []string          `json:"layers,omitempty"`
	Parent  string            `json:"parent,omitempty"`
	Names   []string          `json:"names,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"`
	Created time.Time         `json:"created"`
}

// catalog holds the images that were committed. Each has the id of its top layer.
type catalog struct {
	folder string
	mu     sync.Mutex // guards images
	images map[string]image
}

// openCatalog also deletes the layers that a killed service has left.
func openCatalog(folder string) (*catalog, error) {
	c := &catalog{folder: folder, images: map[string]image{}}
	content, err := os.ReadFile(c.index())
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(folder, 0o700)
	} else if err == nil {
		err = json.Unmarshal(content, &c.images)
	}
	if err != nil {
		return nil, err
	}
	files, _ := filepath.Glob(c.layerPath("*")) // the pattern is valid
	for _, file := range files {
		if _, used := c.images[strings.TrimSuffix(filepath.Base(file), layerSuffix)]; !used {
			_ = os.Remove(file) // else the next service tries
		}
	}
	return c, nil
}

const layerSuffix = ".tar.gz"

func (c *catalog) index() string              { return filepath.Join(c.folder, "images.json") }
func (c *catalog) layerPath(id string) string { return filepath.Join(c.folder, id+layerSuffix) }

// edit changes a copy, which counts once it is stored.
func (c *catalog) edit(change func(map[string]image) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := maps.Clone(c.images)
	if err := change(next); err != nil {
		return err
	}
	content, err := json.Marshal(next)
	if err == nil {
		err = atomicfile.Write(c.index(), content, 0o600)
	}
	if err == nil {
		c.images = next
	}
	return err
}

func (c *catalog) all() map[string]image {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.images
}

func idIn(images map[string]image, ref string) string {
	for id, stored := range images {
		if id == ref || slices.Contains(stored.Names, ref) {
			return id
		}
	}
	if isID := len(ref) == 64 && strings.Trim(ref, "0123456789abcdef") == ""; isID || strings.HasPrefix(ref, ownRefs) {
		return ""
	}
	return ref
}

// ImageID implements engine.Images.
func (c *catalog) ImageID(_ context.Context, ref string) (string, error) {
	return idIn(c.all(), ref), nil
}

func (c *catalog) resolve(ref string) (image, error) {
	images := c.all()
	id := idIn(images, ref)
	if stored, own := images[id]; own {
		return stored, nil
	} else if id == "" {
		return stored, api.Errorf(api.CodeNoImage, "The sandbox's image has been removed.").Then("Give it another with `paddock set --image`.")
	}
	return image{Base: id}, nil
}

// openLayers returns them one after the other.
func (c *catalog) openLayers(of image) (layers io.Reader, closeAll func(), err error) {
	var files []io.Reader
	closeAll = func() {
		for _, file := range files {
			file.(*os.File).Close()
		}
	}
	for _, id := range of.Layers {
		file, err := os.Open(c.layerPath(id))
		if err != nil {
			closeAll()
			return nil, nil, err
		}
		files = append(files, file)
	}
	return io.MultiReader(files...), closeAll, nil
}

// Pull has nothing to do.
func (c *catalog) Pull(context.Context, string, func(engine.Progress)) error { return nil }

var errNoImport = api.Errorf(api.CodeInvalid, "A cluster takes no image from a file: its nodes download theirs.").
	Then("Push the image to a registry, and name it with --image.")

// Load implements engine.Images.
func (c *catalog) Load(context.Context, io.Reader, string) error { return errNoImport }

// Import implements engine.Images.
func (c *catalog) Import(context.Context, io.Reader, string, map[string]string) error {
	return errNoImport
}

// ListImages implements engine.Inventory. Those of registries are the nodes' own affair.
func (c *catalog) ListImages(_ context.Context, labels map[string]string) (objects []engine.Object, err error) {
	for id, stored := range c.all() {
		object := engine.Object{ID: id, Names: stored.Names, Labels: stored.Labels, Created: stored.Created, Image: stored.Parent}
		for _, layer := range stored.Layers {
			if info, err := os.Stat(c.layerPath(layer)); err == nil {
				object.Size += info.Size()
			}
		}
		if engine.HasLabels(stored.Labels, labels) {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

// RemoveImage implements engine.Images. Only another image counts as a user, since a pod has its own copy.
func (c *catalog) RemoveImage(_ context.Context, ref string) error {
	id := idIn(c.all(), ref)
	if _, own := c.all()[id]; !own {
		return nil
	}
	err := c.edit(func(images map[string]image) error {
		delete(images, id)
		for _, other := range images {
			if other.Parent == id {
				return api.Errorf(api.CodeConflict, "Another image is built on that one.").Then("Remove the other first.")
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return os.Remove(c.layerPath(id))
}

// add gives a new image a name, which any other loses.
func (c *catalog) add(id, ref string, added image) error {
	return c.edit(func(images map[string]image) error {
		for other, stored := range images {
			stored.Names = slices.DeleteFunc(slices.Clone(stored.Names), func(name string) bool { return name == ref })
			images[other] = stored
		}
		added.Names, added.Created = []string{ref}, time.Now().UTC()
		images[id] = added
		return nil
	})
}
