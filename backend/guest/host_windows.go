package guest

import (
	"context"
	"errors"
)

// ServeHost fails: host isolation needs a Unix system.
func ServeHost(context.Context, string) error { return errors.ErrUnsupported }
