package image

import (
	"cmp"
	"context"
	"slices"

	"paddock/backend/engine"
)

const keyFetched = "fetchedImages"

// Fetched is an image that Paddock pulled or loaded. It can carry no label, so only
// this record tells it from one that the person had. Its JSON is a stored format.
type Fetched struct {
	Engine string `json:"engine"`
	ID     string `json:"id"`
	// Names are those that the engine did not have before.
	Names []string `json:"names"`
	// New is false if the engine had the image under another name.
	New bool `json:"new"`
}

// EngineKey is the same for all endpoints that lead to one store of images.
func EngineKey(info engine.Info) string { return info.Name + " " + cmp.Or(info.Storage, info.Socket) }

// Fetched lists the images that this data folder brought into any engine.
func (m *Manager) Fetched() (list []Fetched, err error) {
	err = m.Store.Get(keyFetched, &list)
	return list, err
}

// Disown forgets that this data folder fetched an image.
func (m *Manager) Disown(engineKey, id string) error {
	return m.changeFetched(func(list []Fetched) []Fetched {
		return slices.DeleteFunc(list, func(f Fetched) bool { return f.Engine == engineKey && f.ID == id })
	})
}

func (m *Manager) changeFetched(change func([]Fetched) []Fetched) error {
	m.fetching.Lock()
	defer m.fetching.Unlock()
	list, err := m.Fetched()
	if err != nil {
		return err
	}
	return m.Store.Set(keyFetched, change(list))
}

// fetch runs bring, which stores an image under ref, and records what that added to the engine.
func (m *Manager) fetch(ctx context.Context, images engine.Images, ref string, bring func() error) error {
	eng, ok := images.(interface {
		engine.Inventory
		Info(context.Context) (engine.Info, error)
	})
	if !ok {
		return bring()
	}
	info, err := eng.Info(ctx)
	if err != nil {
		return err
	}
	before, err := listImages(ctx, eng)
	if err == nil {
		err = bring()
	}
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // the image is there now, cancelled or not
	id, err := images.ImageID(ctx, ref)
	after, listErr := listImages(ctx, eng)
	if err = cmp.Or(err, listErr); err != nil {
		return err
	}
	fetched, ours := added(before, after, id)
	if !ours {
		return nil
	}
	fetched.Engine = EngineKey(info)
	return m.changeFetched(func(list []Fetched) []Fetched { return append(list, fetched) })
}

func added(before, after []engine.Object, id string) (fetched Fetched, ours bool) {
	fetched = Fetched{ID: id, New: true}
	for _, now := range after {
		if now.ID == id {
			fetched.Names, ours = slices.Clone(now.Names), true
		}
	}
	for _, had := range before {
		fetched.Names = slices.DeleteFunc(fetched.Names, func(name string) bool { return slices.Contains(had.Names, name) })
		if had.ID == id {
			// Taking its only name away would delete the person's untagged image.
			fetched.New, ours = false, ours && len(had.Names) > 0
		}
	}
	return fetched, ours && (fetched.New || len(fetched.Names) > 0)
}

// listImages tries again, as a listing fails when an image is removed meanwhile.
func listImages(ctx context.Context, inventory engine.Inventory) (images []engine.Object, err error) {
	for range 3 {
		if images, err = inventory.ListImages(ctx, nil); err == nil {
			break
		}
	}
	return images, err
}
