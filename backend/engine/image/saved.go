package image

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine"
)

// SavedPrefix starts the name, among this data folder's images, of one that the person saved from a sandbox.
const SavedPrefix = "saved/"

// What every engine takes as one step of an image's name.
var savedName = regexp.MustCompile(`^[a-z0-9]+(([._]|-+)[a-z0-9]+)*$`)

const maxSavedName = 63

func (m *Manager) savedImage(name string) (saved api.SavedImage, valid bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	return api.SavedImage{Name: name, Ref: m.Loader.ImageRef(SavedPrefix + name)}, len(name) <= maxSavedName && savedName.MatchString(name)
}

// Save stores the system files of a container that began as the image origin.
// Its home, its mounts and what the guest was told are no part of them.
func (m *Manager) Save(ctx context.Context, eng engine.Engine, container, origin string, request api.SaveImage) (api.SavedImage, error) {
	saved, valid := m.savedImage(request.Name)
	if !valid {
		return saved, api.Errorf(api.CodeInvalid, "%.80q cannot name an image.", request.Name).
			Then("Use up to %d letters and digits, with dots, dashes or underscores between them.", maxSavedName)
	}
	snapshotter, err := engine.As[engine.Snapshotter](eng)
	if err != nil {
		return saved, err
	}
	m.saving.Lock()
	defer m.saving.Unlock()
	switch earlier, err := eng.ImageID(ctx, saved.Ref); {
	case err != nil:
		return saved, err
	case earlier != "" && !request.Replace:
		return saved, api.Errorf(api.CodeUnconfirmed, "A saved image named %s exists already.", saved.Name).
			Then("Choose another name, or replace it.")
	}
	if err := snapshotter.Snapshot(ctx, container, saved.Ref, m.Loader.Labels("saved")); err != nil {
		return saved, err
	}
	id, err := eng.ImageID(ctx, saved.Ref)
	if err != nil {
		return saved, err
	}
	// An agent may have rewritten its package managers' settings, so it is never asked which hosts to allow.
	registries := []string{""}
	if err := m.Store.Get(registriesKey(origin), &registries); err != nil {
		return saved, err
	}
	return saved, m.Store.Set(registriesKey(id), registries)
}

// Saved lists the saved images in an engine, by name.
func (m *Manager) Saved(ctx context.Context, endpoint string) ([]api.SavedImage, error) {
	eng, err := m.Open(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	inventory, err := engine.As[engine.Inventory](eng)
	if err != nil {
		return nil, err
	}
	objects, err := listImages(ctx, inventory)
	list := []api.SavedImage{}
	for _, object := range objects {
		for _, ref := range object.Names {
			if name, own := m.Loader.ImageName(ref); own && strings.HasPrefix(name, SavedPrefix) {
				list = append(list, api.SavedImage{Name: name[len(SavedPrefix):], Ref: ref})
			}
		}
	}
	slices.SortFunc(list, func(a, b api.SavedImage) int { return strings.Compare(a.Name, b.Name) })
	return list, err
}

// find returns the id of the saved image of that name, or else of the engine's.
func (m *Manager) find(ctx context.Context, eng engine.Images, ref string) (string, error) {
	if saved, valid := m.savedImage(ref); valid {
		if id, err := eng.ImageID(ctx, saved.Ref); id != "" || err != nil {
			return id, err
		}
	}
	return eng.ImageID(ctx, ref)
}
