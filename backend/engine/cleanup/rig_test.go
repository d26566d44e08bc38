package cleanup

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/home"
	"paddock/backend/store"
)

// fakeEngine is an engine's store, which removes images by the rules that Podman and Docker share.
type fakeEngine struct {
	engine.Complete
	name               string
	images, containers []engine.Object
	// registry is what a pull brings.
	registry engine.Object
}

func (s *fakeEngine) Info(context.Context) (engine.Info, error) {
	return engine.Info{Name: "Podman", Storage: s.name, Endpoint: s.name}, nil
}

func (s *fakeEngine) ListImages(context.Context, map[string]string) ([]engine.Object, error) {
	return slices.Clone(s.images), nil
}

func (s *fakeEngine) ListContainers(context.Context, map[string]string) ([]engine.Object, error) {
	return slices.Clone(s.containers), nil
}

func (s *fakeEngine) ListVolumes(context.Context, map[string]string) ([]engine.Object, error) {
	return nil, nil
}

func (s *fakeEngine) find(ref string) int {
	return slices.IndexFunc(s.images, func(o engine.Object) bool { return o.ID == ref || slices.Contains(o.Names, ref) })
}

func (s *fakeEngine) ImageID(_ context.Context, ref string) (string, error) {
	if at := s.find(ref); at >= 0 {
		return s.images[at].ID, nil
	}
	return "", nil
}

func (s *fakeEngine) tag(id, name string) {
	at := s.find(id)
	s.images[at].Names = append(slices.Clone(s.images[at].Names), name)
}

func (s *fakeEngine) Pull(_ context.Context, ref string, _ func(engine.Progress)) error {
	if s.find(s.registry.ID) < 0 {
		s.images = append(s.images, s.registry)
	}
	s.tag(s.registry.ID, ref)
	return nil
}

func (s *fakeEngine) RemoveImage(_ context.Context, ref string) error {
	at := s.find(ref)
	switch found := s.images[at]; {
	case len(found.Names) > 1:
		s.images[at].Names = slices.DeleteFunc(slices.Clone(found.Names), func(name string) bool { return name == ref })
	case slices.ContainsFunc(s.containers, func(o engine.Object) bool { return o.Image == found.ID }):
		return fmt.Errorf("%s is in use", ref)
	default:
		s.images = slices.Delete(s.images, at, at+1)
	}
	return nil
}

func (s *fakeEngine) Remove(_ context.Context, name string) error {
	s.containers = slices.DeleteFunc(s.containers, func(o engine.Object) bool { return o.ID == name })
	return nil
}

func (s *fakeEngine) String() string {
	var held []string
	for _, object := range slices.Concat(s.images, s.containers) {
		held = append(held, strings.Join(append([]string{object.ID}, object.Names...), "="))
	}
	return strings.Join(held, " ")
}

type sandboxes struct {
	list        []Sandbox
	checkpoints *checkpoint.Store
}

func (s *sandboxes) Holdings() []Sandbox                { return slices.Clone(s.list) }
func (s *sandboxes) CheckpointStore() *checkpoint.Store { return s.checkpoints }
func (s *sandboxes) CheckApplied(string) error          { return nil }

func (s *sandboxes) Remove(name string, _ bool) error {
	s.list = slices.DeleteFunc(s.list, func(sandbox Sandbox) bool { return sandbox.Name == name })
	return nil
}

type rig struct {
	*Cleaner
	t         *testing.T
	sandboxes *sandboxes
	engines   map[string]*fakeEngine
	// local is the default engine.
	local *fakeEngine
}

func newRig(t *testing.T) *rig {
	h := home.At(t.TempDir())
	r := &rig{
		t: t, sandboxes: &sandboxes{checkpoints: checkpoint.Open(t.TempDir())},
		local: &fakeEngine{name: "podman", registry: engine.Object{ID: "pulled"}},
	}
	r.engines = map[string]*fakeEngine{"": r.local, "podman": r.local}
	r.check(h.Create())
	db, err := store.Open(h.Database())
	r.check(err)
	t.Cleanup(func() { db.Close() })
	loader, err := launch.NewLoader(h)
	r.check(err)
	engines := &Engines{Store: db, Reach: func(_ context.Context, endpoint string) (engine.Engine, error) {
		if r.engines[endpoint] == nil {
			return nil, api.Errorf(api.CodeNoEngine, "Nothing answers at %s.", endpoint)
		}
		return r.engines[endpoint], nil
	}}
	images := &image.Manager{Loader: loader, Store: db, Changed: func() {}}
	r.Cleaner = &Cleaner{Engines: engines, Sandboxes: r.sandboxes, Loader: loader, Store: db, Images: images}
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) pull(endpoint, ref string) {
	r.t.Helper()
	eng, err := r.Engines.Open(r.t.Context(), endpoint)
	r.check(err)
	_, err = r.Images.Ensure(r.t.Context(), eng, ref, "box")
	r.check(err)
}

func (r *rig) clean(request api.Clean, problems int) {
	r.t.Helper()
	cleaned, err := r.Clean(r.t.Context(), request)
	if r.check(err); len(cleaned.Problems) != problems {
		r.t.Errorf("problems: %v, want %d", cleaned.Problems, problems)
	}
}

func (r *rig) expect(s *fakeEngine, want string) {
	r.t.Helper()
	if got := strings.ReplaceAll(s.String(), r.Loader.ID, "HOME"); got != want {
		r.t.Errorf("the engine holds %q, want %q", got, want)
	}
}
