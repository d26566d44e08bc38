package recreate

import (
	"context"
	"os"

	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/text/quantity"
)

// Sizer is an engine that tells what a container has written, and how much room is left.
type Sizer interface {
	Info(ctx context.Context) (engine.Info, error)
	LayerSize(ctx context.Context, name string) (int64, error)
}

// CheckRoom fails if saving a container's files as an image could fill the disk. An image has no holes, so a sparse
// file that takes nothing in the container is written out in full.
func CheckRoom(ctx context.Context, on Sizer, name string) error {
	size, err := on.LayerSize(ctx, name)
	if err != nil {
		return err
	}
	info, err := on.Info(ctx)
	if err != nil {
		return err
	}
	free, known := info.FreeDisk, info.FreeDisk > 0 || !info.InVM
	if home, _ := os.UserHomeDir(); info.InVM { // whose disk grows there
		if usage, err := disk.UsageWithContext(ctx, home); err == nil && (!known || int64(usage.Free) < free) {
			free, known = int64(usage.Free), true
		}
	}
	// One copy is the archive and one the image. A rootless engine makes a third, for the user's ids.
	copies := int64(2)
	if info.Rootless {
		copies++
	}
	if !known || size <= free/copies {
		return nil
	}
	return api.Errorf(api.CodeConflict,
		"The sandbox's files must be saved as an image for this, and the disk has no room: "+
			"they hold %s, with sparse files counted in full, %s takes %d times that, and %s is free.",
		quantity.Size(size), info.Name, copies, quantity.Size(free)).
		Then("Delete large or sparse files inside, or move them to its home folder, or free some space. " +
			"If a change keeps it from starting, take that change back first.")
}
