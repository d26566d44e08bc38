package cleanup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/recreate"
)

const (
	forNewSandboxes = "New sandboxes start from it."
	usedByOthers    = "Something that is not this Paddock's uses it."
)

// claim is how much of an image is this data folder's. Any other name that it has is left alone.
type claim struct {
	engine.Object
	own, fetched []string // names
	// nameless is true if it has no name, and this data folder made or fetched it.
	nameless bool
}

func (owned claim) any() bool { return owned.nameless || len(owned.own)+len(owned.fetched) > 0 }

func (c *Cleaner) claim(at *contents, object engine.Object, pulled []image.Fetched) claim {
	// A label alone proves nothing, as the person's images inherit it from those that they build on.
	labelled := object.Labels[engine.LabelHome] == c.Loader.ID
	owned := claim{Object: object, nameless: labelled && len(object.Names) == 0}
	var fetched []string
	for _, entry := range pulled {
		if entry.Engine == at.key && entry.ID == object.ID {
			fetched, owned.nameless = append(fetched, entry.Names...), owned.nameless || entry.New && len(object.Names) == 0
		}
	}
	for _, name := range object.Names {
		if _, own := c.Loader.ImageName(name); own || labelled && name == recreate.SavedRef(object.Labels[recreate.LabelContainer]) {
			owned.own = append(owned.own, name)
		} else if slices.Contains(fetched, name) {
			owned.fetched = append(owned.fetched, name)
		}
	}
	return owned
}

func (c *Cleaner) sortImages(ctx context.Context, s *survey, at *contents, users map[string][]*item, pulled []image.Fetched, base string) {
	baseID, _ := at.ImageID(ctx, base) // at worst it reads as unused, and is listed before it goes
	claims, items, sizes := map[string]claim{}, map[string]*item{}, map[string]int64{}
	for _, object := range at.images {
		claims[object.ID], sizes[object.ID] = c.claim(at, object, pulled), object.Size
	}
	for _, entry := range pulled {
		// The person has removed it, so one that they fetch later is theirs.
		if _, there := claims[entry.ID]; entry.Engine == at.key && !there {
			_ = c.Images.Disown(at.key, entry.ID) // the next survey tries again
		}
	}
	for _, object := range at.images {
		owned, sandbox := claims[object.ID], s.sandboxOf(object)
		switch {
		case owned.any() && sandbox != nil && object.Labels[recreate.LabelContainer] == sandbox.Container:
			if items[owned.ID] = sandbox.item; !owned.nameless { // its files, carried over to a new container
				sandbox.item.Size += max(0, owned.Size-sizes[sandbox.ImageID])
			}
		case owned.any() || owned.ID == baseID || slices.ContainsFunc(users[owned.ID], func(user *item) bool { return user != nil }):
			items[owned.ID] = s.add(api.StoredImage, at.key+" "+owned.ID, c.describeImage(owned, owned.ID == baseID, len(s.sandboxes) > 0))
		}
	}
	for _, object := range at.images {
		var user *item // nil unless it is this data folder's
		if claims[object.ID].any() {
			user = items[object.ID]
		}
		users[object.Image] = append(users[object.Image], user)
	}
	preparing := c.isPreparing(s)
	for id, it := range items {
		if it.Kind != api.StoredImage {
			continue
		}
		owned := claims[id]
		if it.Engine, it.Size = at.title, owned.Size; items[owned.Image] != nil {
			it.Size = max(0, owned.Size-sizes[owned.Image])
		}
		if preparing {
			it.wanted = cmp.Or(it.wanted, "An image or a sandbox is being prepared, and may need it.")
		}
		it.users = slices.DeleteFunc(slices.Clone(users[id]), func(user *item) bool { return user == nil })
		if !it.borrowed {
			c.setRemoval(it, at, owned, len(it.users) < len(users[id]))
		}
	}
}

// setRemoval says how an image is removed. While others use it, it loses only the names that are this data folder's own.
func (c *Cleaner) setRemoval(it *item, at *contents, owned claim, shared bool) {
	refs := slices.Concat(owned.own, owned.fetched)
	pinned := slices.ContainsFunc(at.containers, func(container engine.Object) bool {
		return container.Image == owned.ID && !c.ownsContainer(container)
	})
	switch {
	case shared && len(owned.own) == 0, pinned && len(owned.own) == len(owned.Names):
		it.Kept = usedByOthers
	case shared:
		refs = owned.own
	case owned.nameless:
		refs = []string{owned.ID}
	}
	it.remove = func(ctx context.Context, _ bool) error {
		for _, ref := range refs {
			// A name that has moved to another image since is not the one that was listed.
			id, err := at.ImageID(ctx, ref)
			if id == owned.ID {
				err = at.RemoveImage(ctx, ref)
			}
			if err != nil {
				return err
			}
		}
		if shared {
			return nil
		}
		return c.Images.Disown(at.key, owned.ID)
	}
}

func (c *Cleaner) describeImage(owned claim, isBase, hasSandboxes bool) *item {
	it := &item{}
	it.Name = append(slices.Concat(owned.own, owned.fetched, owned.Names), fmt.Sprintf("%.12s", strings.TrimPrefix(owned.ID, "sha256:")))[0]
	name, own := c.Loader.ImageName(it.Name)
	if own {
		it.Name = strings.TrimPrefix(name, image.SavedPrefix)
	}
	definition, noAgent := agent.Find(name)
	addOn, layered := image.AddOnOf(name)
	switch {
	case !owned.any():
		it.Detail, it.Kept, it.borrowed = "Yours", "Paddock did not bring it here, and never removes it.", true
	case owned.nameless:
		it.Detail = "Replaced by a newer one"
	case len(owned.own) == 0:
		it.Detail = "Downloaded by Paddock"
	case own && strings.HasPrefix(name, image.SavedPrefix):
		it.Detail, it.wanted, it.precious = "Saved from a sandbox", "You saved it.", true
	case own && layered:
		it.Detail = "Adds " + addOn.Title + " to another image"
	case own && noAgent == nil:
		it.Detail, it.wanted = "Prepared for "+definition.Title, forNewSandboxes
	case own && owned.Labels[engine.LabelRole] == "mounter":
		if it.Detail = "The helper that hides files and sets the network up"; hasSandboxes {
			it.wanted = "Sandboxes may need it."
		}
	default:
		it.Detail = "Made by Paddock"
	}
	if isBase {
		it.Detail, it.wanted = it.Detail+", the base of new sandboxes", cmp.Or(it.wanted, forNewSandboxes)
	}
	return it
}

func (c *Cleaner) isPreparing(s *survey) bool {
	return slices.ContainsFunc(c.Images.Jobs(), func(job api.Job) bool { return job.State == api.JobRunning }) ||
		slices.ContainsFunc(s.sandboxes, func(sandbox held) bool { return sandbox.Container != "" && sandbox.ImageID == "" })
}
