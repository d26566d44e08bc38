package launch

import (
	"github.com/thlib/go-timezone-local/tzlocal"

	"paddock/backend/link"
)

// Computer describes this one. Windows has no umask, and no file of a zone's rules.
// So a zone that is not empty is left to TZ and the image.
func Computer(zone string) *link.Computer {
	if zone != "" {
		return &link.Computer{Umask: link.UsualUmask}
	}
	zone, _ = tzlocal.RuntimeTZ() // with no answer the image's zone stays
	return &link.Computer{Umask: link.UsualUmask, Zone: zone}
}
