package image

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/engine"
)

// Each engine has images of its own, and the settings name one base for all.

// notPrepared names the engine once there is more than one to think of.
func (m *Manager) notPrepared(ctx context.Context, images engine.Images) error {
	if eng, ok := images.(engine.Engine); ok {
		chosen, _ := m.Store.ChosenEngine() // the plain words are true too
		info, err := eng.Info(ctx)
		if kind := engine.Kind(info.Endpoint); err == nil && (kind != engine.Podman || chosen != "" && chosen != engine.Podman) {
			return api.Errorf(api.CodeNoImage, "The sandbox image is not prepared yet on %s.", info.Name).
				Then("Prepare it for %s with `paddock setup --engine %s`.", info.Name, kind)
		}
	}
	return api.Errorf(api.CodeNoImage, "The sandbox image is not prepared yet.").
		Then("Prepare it with `paddock setup`.")
}

// checkPullable refuses to look for a base of Paddock's own in a registry.
func (m *Manager) checkPullable(ref string) error {
	if ref != m.Loader.ImageRef("base") {
		return nil
	}
	return api.Errorf(api.CodeNoRegistry, "The base image was imported or built, and this engine does not have it.").
		Then("Import or build it again, or name an image to download.")
}
