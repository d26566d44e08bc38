package cleanup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
)

// contents is one engine with what it holds: all its images and containers, and this data folder's volumes.
type contents struct {
	engine.Engine
	inventory                   engine.Inventory
	key, title                  string
	endpoints                   []string
	images, containers, volumes []engine.Object
}

func (c *Cleaner) visit(ctx context.Context, s *survey, endpoint string) error {
	if slices.ContainsFunc(s.sites, func(known *contents) bool { return slices.Contains(known.endpoints, endpoint) }) {
		return nil
	}
	eng, err := c.Engines.Reach(ctx, endpoint)
	if err != nil {
		return err
	}
	info, err := c.describe(ctx, eng, s.hurried)
	if err != nil {
		return err
	}
	at := &contents{Engine: eng, key: image.EngineKey(info), title: info.Name, endpoints: []string{endpoint, info.Endpoint}}
	for _, known := range s.sites {
		if known.key == at.key {
			known.endpoints = append(known.endpoints, at.endpoints...)
			return nil
		}
	}
	if at.inventory, err = engine.As[engine.Inventory](eng); err != nil {
		return err
	}
	// Either fails when something is removed meanwhile. On a full disk measuring may fail for good, which must not bar a cleaning.
	var unmeasured error
	for range 3 {
		if err = at.list(ctx, c.Loader); err != nil {
			continue
		}
		if unmeasured = c.measure(ctx, s.meter, at, info); unmeasured == nil {
			break
		}
	}
	if err == nil {
		s.sites, s.unmeasured = append(s.sites, at), cmp.Or(s.unmeasured, unmeasured)
	}
	return err
}

// describe may repeat an engine's last answer, since Podman runs several programs for each.
func (c *Cleaner) describe(ctx context.Context, eng engine.Engine, hurried bool) (engine.Info, error) {
	if last, known := c.described.Load(eng); known && hurried {
		return last.(engine.Info), nil
	}
	info, err := eng.Info(ctx)
	if err == nil {
		c.described.Store(eng, info)
	}
	return info, err
}

func (at *contents) list(ctx context.Context, loader *launch.Loader) (err error) {
	if at.images, err = at.inventory.ListImages(ctx, nil); err != nil {
		return err
	}
	if at.containers, err = at.inventory.ListContainers(ctx, nil); err != nil {
		return err
	}
	at.containers = slices.DeleteFunc(at.containers, loader.IsMeasuring)
	at.volumes, err = at.inventory.ListVolumes(ctx, map[string]string{engine.LabelHome: loader.ID})
	return err
}

func (c *Cleaner) ownsContainer(container engine.Object) bool {
	return container.Labels[engine.LabelHome] == c.Loader.ID && launch.NamedByPaddock(container.ID)
}

// sandboxOf finds the sandbox that an object is named after, or that one of its labels names.
func (s *survey) sandboxOf(object engine.Object) *held {
	for i, sandbox := range s.sandboxes {
		if sandbox.Container == "" {
			continue
		}
		if strings.HasPrefix(object.ID, sandbox.Container) {
			return &s.sandboxes[i]
		}
		for _, value := range object.Labels {
			if value == sandbox.Container {
				return &s.sandboxes[i]
			}
		}
	}
	return nil
}

// sortContainers gives each of this data folder's containers and volumes to its sandbox, or lists it as a
// leftover. It returns the users of each image. One that is nil is a container of somebody else's.
func (c *Cleaner) sortContainers(s *survey, at *contents) (users map[string][]*item) {
	users = map[string][]*item{}
	for _, sandbox := range s.sandboxes {
		if sandbox.Container != "" && slices.Contains(at.endpoints, sandbox.Endpoint) {
			sandbox.item.Engine, users[sandbox.ImageID] = at.title, append(users[sandbox.ImageID], sandbox.item)
		}
	}
	leftovers := map[string]*item{}
	place := func(object engine.Object, detail string, remove func(context.Context, string) error) *item {
		it := leftovers[object.ID] // a container and its home have one name, and go together
		if sandbox := s.sandboxOf(object); sandbox != nil {
			it = sandbox.item
		}
		if it == nil {
			it = &item{remove: func(ctx context.Context, _ bool) error { return remove(ctx, object.ID) }}
			it.Name, it.Detail, it.Engine = object.ID, detail, at.title
			if c.Loader.IsAtWork(object.ID) {
				it.wanted = "Paddock is at work in it."
			}
			leftovers[object.ID] = s.add(api.StoredLeftover, at.key+" "+object.ID, it)
		}
		it.Size += object.Size
		return it
	}
	for _, container := range at.containers {
		var it *item
		if c.ownsContainer(container) {
			it = place(container, "A container, with its home if it has one, that belongs to no sandbox", at.Remove)
		}
		users[container.Image] = append(users[container.Image], it)
	}
	for _, volume := range at.volumes {
		if volume.Labels[engine.LabelRole] == engine.RoleLogin {
			s.addLogin(at, volume)
		} else {
			place(volume, "A volume that belongs to no sandbox", at.inventory.RemoveVolume)
		}
	}
	return users
}
