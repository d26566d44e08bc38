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
		if kind := engine.Kind(info.Endpoint); err == nil && (kind == engine.Docker || chosen == engine.Docker) {
			return api.Errorf(api.CodeNoImage, "The sandbox image is not prepared yet on %s.", info.Name).
				Then("Run `paddock setup --engine %s`, or download it under Settings in the window, with %s as the engine.", kind, info.Name)
		}
	}
	return api.Errorf(api.CodeNoImage, "The sandbox image is not prepared yet.").
		Then("Run `paddock setup`, or download it under Settings in the window.")
}

// checkPullable refuses to look for a base of Paddock's own in a registry.
func (m *Manager) checkPullable(ref string) error {
	if ref != m.Loader.ImageRef("base") {
		return nil
	}
	return api.Errorf(api.CodeNoRegistry, "The base image was imported or built, and this engine does not have it.").
		Then("Import or build it again, or name an image to download.")
}
