package checkpoint

import (
	"context"
	"errors"
)

// Plant is for servers, which run Linux.
func (f *Folder) Plant(context.Context, Hash) error { return errors.ErrUnsupported }

// PlantFrom leaves the work to Restore.
func (f *Folder) PlantFrom(context.Context, *Folder, Hash) error { return errors.ErrUnsupported }
