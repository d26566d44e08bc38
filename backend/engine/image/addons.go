package image

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"paddock/assets/addons"
	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/network/relay"
)

// addOnPrefix starts the name, among this data folder's images, of one with an add-on on top. The add-on's id and a hash follow.
const addOnPrefix = "with/"

// AddOn is software that a sandbox gets on top of its image.
type AddOn struct {
	ID string
	// Title fits after "Install".
	Title   string
	Install []agent.Step

	// trusted is true if it and all beneath it are Paddock's own steps on a fresh image, so that its registries are read anew.
	trusted bool
	// registries are allowed beside those of the image beneath, to its steps and to its sandboxes.
	registries []string
	// hosts are allowed to its steps alone, and env is set for them.
	hosts, env []string
	// asker, if set, is the sandbox whose rules and cards decide about other hosts.
	asker func() relay.Grant
	// input is the first step's standard input.
	input io.Reader
}

// The add-ons whose steps depend on the sandbox.
const (
	everydayLayer     = "tools"
	toolchainsLayer   = "toolchains"
	devcontainerLayer = "devcontainer"
	agentLayer        = "agent"
)

var layerTitles = map[string]string{
	everydayLayer: "the everyday tools", toolchainsLayer: "a project's toolchains",
	devcontainerLayer: "a devcontainer", agentLayer: "an agent",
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
			step.Run = addons.Script(step.Script)
		}
		addOn.Install = append(addOn.Install, agent.Step{Title: step.Title, Run: step.Run})
	}
	return addOn, nil
}

// imageName is another for other steps or another base, so that neither finds a stale image.
func (a AddOn) imageName(baseID string) string {
	// A project has a say in some steps, so the hash is too long to be hit on purpose.
	return fmt.Sprintf("%s%s-%.16x", addOnPrefix, a.ID, sha256.Sum256(fmt.Appendf(nil, "%q %q %q", baseID, a.Install, a.env)))
}

// AddOnOf returns the add-on that one of this data folder's images has on top, going by its name.
func AddOnOf(name string) (addOn AddOn, found bool) {
	rest, layered := strings.CutPrefix(name, addOnPrefix)
	id := rest[:max(0, strings.LastIndexByte(rest, '-'))]
	if title, composed := layerTitles[id]; composed {
		return AddOn{ID: id, Title: title}, layered
	}
	addOn, err := FindAddOn(id)
	return addOn, layered && err == nil
}

// WithAddOns returns the id of an image that is the given one with these add-ons on top.
// Each is installed once, in a throw-away sandbox, as a job that the named sandbox waits for.
func (m *Manager) WithAddOns(ctx context.Context, eng engine.Engine, imageID string, ids []string, sandbox string) (string, error) {
	for _, id := range ids {
		addOn, err := FindAddOn(id)
		if err == nil {
			imageID, _, err = m.withAddOn(ctx, eng, imageID, addOn, sandbox)
		}
		if err != nil {
			return "", err
		}
	}
	return imageID, nil
}

// withAddOn also returns which of the add-on's steps has failed, or -1.
func (m *Manager) withAddOn(
	ctx context.Context, eng engine.Engine, baseID string, addOn AddOn, sandbox string,
) (id string, failed int, err error) {
	ref := m.Loader.ImageRef(addOn.imageName(baseID))
	if id, err = eng.ImageID(ctx, ref); err != nil {
		return "", -1, err
	} else if id != "" {
		return id, -1, m.passRegistries(baseID, id, addOn) // the service may have been killed before it got to that
	}
	what := installation{title: cmp.Or(addOn.Title, layerTitles[addOn.ID]), sandbox: sandbox, target: ref, steps: preparationOf(addOn.Install)}
	j, err := m.track(ctx, what, func(ctx context.Context, j *job) (err error) {
		if id, err = eng.ImageID(ctx, ref); id != "" || err != nil {
			return err // for another sandbox, while this one waited
		}
		return m.layer(ctx, eng, baseID, addOn, ref, j, func(layered string) error {
			id = layered
			return m.passRegistries(baseID, id, addOn)
		})
	})
	own := j.snapshot().Steps[1:][:len(addOn.Install)] // after the start of the throw-away sandbox
	return id, slices.IndexFunc(own, func(step api.Step) bool { return step.State == api.JobFailed }), err
}

// passRegistries spares an image the question. Its base may be a saved sandbox, whose agent must have no say in which hosts are allowed.
func (m *Manager) passRegistries(baseID, id string, addOn AddOn) error {
	var registries []string
	if err := m.Store.Get(registriesKey(baseID), &registries); err != nil || addOn.trusted {
		return err
	}
	if registries = append(registries, addOn.registries...); registries == nil {
		return nil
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
