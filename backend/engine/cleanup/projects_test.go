package cleanup

import (
	"context"
	"slices"
	"testing"

	"paddock/backend/api"
	"paddock/backend/engine"
)

// withVolumes is a fakeEngine that has some.
type withVolumes struct {
	*fakeEngine
	volumes []engine.Object
}

func (w *withVolumes) ListVolumes(context.Context, map[string]string) ([]engine.Object, error) {
	return slices.Clone(w.volumes), nil
}

func (w *withVolumes) RemoveVolume(_ context.Context, name string) error {
	w.volumes = slices.DeleteFunc(w.volumes, func(volume engine.Object) bool { return volume.ID == name })
	return nil
}

func TestALoginOutlivesItsTasksUntilAFullCleaning(t *testing.T) {
	r := newRig(t)
	labels := map[string]string{engine.LabelRole: engine.RoleLogin, engine.LabelProject: "/shop"}
	on := &withVolumes{r.local, []engine.Object{{ID: "volume", Labels: labels}}}
	r.Engines.Reach = func(context.Context, string) (engine.Engine, error) { return on, nil }
	r.sandboxes.list = []Sandbox{{ID: "1", Name: "one", Container: "paddock-one-1", Volumes: []string{"volume"}}}
	listed, err := r.List(t.Context(), "")
	r.check(err)
	if login := listed.Items[1]; login.Kind != api.StoredLogin || login.Name != "/shop" || login.Kept != "In use by one." {
		t.Errorf("listed as %+v", login)
	}
	r.sandboxes.list = nil
	if r.clean(api.Clean{}, 0); len(on.volumes) != 1 {
		t.Error("a plain cleaning took it")
	}
	if r.clean(api.Clean{All: true}, 0); len(on.volumes) != 0 {
		t.Error("a full cleaning left it")
	}
}
