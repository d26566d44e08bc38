package doctor

import (
	"context"
	"errors"
	"testing"

	"paddock/backend/engine"
)

// heldImages refuses that many removals.
type heldImages struct {
	engine.Images
	refusals int
	removed  string
}

func (h *heldImages) RemoveImage(_ context.Context, ref string) error {
	if h.refusals--; h.refusals >= 0 {
		return errors.New("the image is in use by a container")
	}
	h.removed = ref
	return nil
}

// An image that stayed would be counted among the person's, and change a fix between its offer and its start.
func TestAProbesImageIsRemovedOnceItsMounterIsGone(t *testing.T) {
	images := &heldImages{refusals: 2}
	if discard(t.Context(), images, "empty"); images.removed != "empty" {
		t.Error("the image stays")
	}
}
