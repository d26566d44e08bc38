package image

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"paddock/assets/addons"
	"paddock/backend/agent"
	"paddock/backend/engine"
	"paddock/backend/link"
)

// addOnPrefix starts the name, among this data folder's images, of one with an add-on on top. The add-on's id and a hash follow.
const addOnPrefix = "with/"

// AddOn is software that a sandbox gets on top of its image.
type AddOn struct {
	ID string
	// Title fits after "Install".
	Title   string
	Install []agent.Step
}

// FindAddOn reads one of those in assets/addons.
func FindAddOn(id string) (AddOn, error) {
	var described struct {
		Title   string
		Install []struct{ Title, Run, Script string }
	}
	content, err := addons.Files.ReadFile(id + ".json")
	if err == nil {
		err = json.Unmarshal(content, &described)
	}
	if err != nil {
		return AddOn{}, fmt.Errorf("the add-on %q: %w", id, err)
	}
	addOn := AddOn{ID: id, Title: described.Title}
	for _, step := range described.Install {
		if step.Script != "" {
			script, err := addons.Files.ReadFile(step.Script)
			if err != nil {
				return AddOn{}, fmt.Errorf("the add-on %q: %w", id, err)
			}
			step.Run = strings.ReplaceAll(string(script), "\r\n", "\n") // as a checkout on Windows may have it
		}
		addOn.Install = append(addOn.Install, agent.Step{Title: step.Title, Run: step.Run})
	}
	return addOn, nil
}

// imageName is another for other steps or another base, so that neither finds a stale image.
func (a AddOn) imageName(baseID string) string {
	return fmt.Sprintf("%s%s-%.6x", addOnPrefix, a.ID, sha256.Sum256(fmt.Appendf(nil, "%q %q", baseID, a.Install)))
}

// AddOnOf returns the add-on that one of this data folder's images has on top, going by its name.
func AddOnOf(name string) (addOn AddOn, found bool) {
	rest, layered := strings.CutPrefix(name, addOnPrefix)
	addOn, err := FindAddOn(rest[:max(0, strings.LastIndexByte(rest, '-'))])
	return addOn, layered && err == nil
}

// WithAddOns returns the id of an image that is the given one with these add-ons on top.
// Each is installed once, in a throw-away sandbox, as a job that the named sandbox waits for.
func (m *Manager) WithAddOns(ctx context.Context, eng engine.Engine, imageID string, ids []string, sandbox string) (string, error) {
	for _, id := range ids {
		addOn, err := FindAddOn(id)
		if err == nil {
			imageID, err = m.withAddOn(ctx, eng, imageID, addOn, sandbox)
		}
		if err != nil {
			return "", err
		}
	}
	return imageID, nil
}

func (m *Manager) withAddOn(ctx context.Context, eng engine.Engine, baseID string, addOn AddOn, sandbox string) (string, error) {
	ref := m.Loader.ImageRef(addOn.imageName(baseID))
	id, err := eng.ImageID(ctx, ref)
	if id != "" || err != nil {
		return id, err
	}
	what := installation{title: addOn.Title, sandbox: sandbox, target: ref, steps: preparationOf(addOn.Install)}
	_, err = m.track(ctx, what, func(ctx context.Context, j *job) (err error) {
		if id, err = eng.ImageID(ctx, ref); id != "" || err != nil {
			return err // for another sandbox, while this one waited
		}
		return m.layer(ctx, eng, baseID, addOn.Install, ref, j, func(layered string) error {
			id = layered
			return m.passRegistries(baseID, id)
		})
	})
	return id, err
}

// passRegistries spares an image the question. Its base may be a saved sandbox, whose agent must have no say in which hosts are allowed.
func (m *Manager) passRegistries(baseID, id string) error {
	var registries []string
	if err := m.Store.Get(registriesKey(baseID), &registries); err != nil || registries == nil {
		return err
	}
	return m.Store.Set(registriesKey(id), registries)
}

// InstallAddOnIn runs an add-on's steps in a sandbox that runs, under its own network rules.
func (m *Manager) InstallAddOnIn(ctx context.Context, id, sandbox string, session *link.Session) error {
	addOn, err := FindAddOn(id)
	if err == nil {
		_, err = m.installIn(ctx, installation{title: addOn.Title, sandbox: sandbox}, addOn.Install, session)
	}
	return err
}
