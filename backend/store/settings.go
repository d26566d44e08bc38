package store

import (
	"errors"

	"paddock/backend/api"
)

// DefaultBaseImage is the public image that set-up downloads unless told otherwise.
const DefaultBaseImage = "docker.io/library/node:24-trixie"

// The keys of api.Settings.
const (
	KeySetUp       = "setUp"
	KeyBaseImage   = "baseImage"
	KeyApproval    = "approval"
	KeyCleanOnQuit = "cleanOnQuit"
)

// Settings returns the app's settings, with defaults for what was never chosen.
func (s *Store) Settings() (api.Settings, error) {
	settings := api.Settings{BaseImage: DefaultBaseImage, Approval: api.AllowAlways, CleanOnQuit: api.CleanNothing}
	err := errors.Join(s.Get(KeySetUp, &settings.SetUp), s.Get(KeyBaseImage, &settings.BaseImage), s.Get(KeyApproval, &settings.Approval),
		s.Get(KeyCleanOnQuit, &settings.CleanOnQuit))
	return settings, err
}
