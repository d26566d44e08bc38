package copies

import (
	"fmt"
	"path"

	"paddock/backend/checkpoint"
	"paddock/backend/share"
)

// Filter is what scans of the copy, and of its folder, leave out.
func (s Subject) Filter() *checkpoint.Filter {
	return &checkpoint.Filter{
		Key: fmt.Sprint("copy ", s.ShareDeps, s.HiddenKey), Hidden: s.Hidden,
		Private: func(at string) bool { return !s.ShareDeps && share.IsDependencies(path.Base(at)) },
	}
}
