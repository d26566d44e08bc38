package cleanup

import (
	"testing"

	"paddock/backend/api"
	"paddock/backend/engine"
)

var all = api.Clean{All: true}

func TestWhatIsThePersonsStays(t *testing.T) {
	for name, test := range map[string]struct {
		do   func(*rig)
		left string
	}{
		"an image that they had under another name": {func(r *rig) {
			r.local.images = []engine.Object{{ID: "pulled", Names: []string{"mine:1"}}}
			r.pull("", "node:24")
		}, "pulled=mine:1"},
		"an image that they had with no name": {func(r *rig) {
			r.local.images = []engine.Object{{ID: "pulled"}}
			r.pull("", "node:24")
		}, "pulled=node:24"},
		"a name that they gave later": {func(r *rig) {
			r.pull("", "node:24")
			r.local.tag("pulled", "mine:1")
		}, "pulled=mine:1"},
		"a newer image that they pulled under the name": {func(r *rig) {
			r.pull("", "node:24")
			r.local.images = []engine.Object{{ID: "pulled"}, {ID: "newer", Names: []string{"node:24"}}}
		}, "newer=node:24"},
		"the same image, which they pulled after a cleaning": {func(r *rig) {
			r.pull("", "node:24")
			r.clean(all, 0)
			r.check(r.local.Pull(r.t.Context(), "node:24", nil))
		}, "pulled=node:24"},
		"the base of an image of theirs": {func(r *rig) {
			r.pull("", "node:24")
			r.local.images = append(r.local.images, engine.Object{ID: "app", Image: "pulled"})
		}, "pulled=node:24 app"},
		"a container and an image that inherit this home's labels": {func(r *rig) {
			labels := r.Loader.Labels("image")
			r.local.images = []engine.Object{
				{ID: "ready", Names: []string{r.Loader.ImageRef("claude")}, Labels: labels},
				{ID: "app", Names: []string{"app:1"}, Labels: labels, Image: "ready"},
			}
			r.local.containers = []engine.Object{
				{ID: "paddock-test", Labels: labels, Image: "ready"},
				{ID: "paddock-lost-abcdefgh", Labels: labels, Image: "ready"},
			}
		}, "ready=localhost/paddock-HOME/claude:latest app=app:1 paddock-test"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			test.do(r)
			r.clean(all, 0)
			r.expect(r.local, test.left)
		})
	}
}

func TestAPlainCleaningKeepsWhatNewSandboxesNeed(t *testing.T) {
	r := newRig(t)
	r.pull("", "node:24")
	labels := r.Loader.Labels("image")
	r.local.images = append(r.local.images,
		engine.Object{ID: "ready", Names: []string{r.Loader.ImageRef("claude")}, Labels: labels, Image: "pulled"},
		engine.Object{ID: "earlier", Labels: labels, Image: "pulled"}, engine.Object{ID: "earliest", Labels: labels, Image: "pulled"})
	r.sandboxes.list = []Sandbox{{ID: "a", Name: "old", Container: "paddock-old-a", Endpoint: "podman", ImageID: "earlier"}}
	r.clean(api.Clean{}, 0)
	r.expect(r.local, "pulled=node:24 ready=localhost/paddock-HOME/claude:latest earlier")

	r.clean(api.Clean{All: true, Listed: []string{"made before this sandbox"}}, 1)
	r.expect(r.local, "pulled=node:24 earlier")
	r.clean(all, 0)
	r.expect(r.local, "")
}

func TestEveryEngineThatWasUsedIsCleaned(t *testing.T) {
	r := newRig(t)
	r.local.images = []engine.Object{{ID: "pulled", Names: []string{"node:24"}}}
	second := &fakeEngine{name: "second", registry: r.local.registry}
	r.engines[""], r.engines["second"], r.engines["gone"] = second, second, &fakeEngine{name: "gone", registry: r.local.registry}
	r.pull("", "node:24")
	r.pull("gone", "node:24")
	r.engines[""], r.engines["gone"] = r.local, nil

	r.clean(all, 1)
	r.expect(second, "")
	r.expect(r.local, "pulled=node:24")
	listed, err := r.List(t.Context(), "")
	if r.check(err); len(listed.Items) != 1 || listed.Items[0].Name != "gone" {
		t.Fatalf("%+v", listed)
	}
	r.check(r.Remove(t.Context(), api.RemoveStored{ID: listed.Items[0].ID}))
	r.clean(all, 0)
}
