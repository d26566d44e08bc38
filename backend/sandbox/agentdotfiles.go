package sandbox

import (
	"context"

	"paddock/backend/agent/dotfiles"
	"paddock/backend/api"
	"paddock/backend/folder/browse"
	"paddock/backend/link"
)

// PlaceDotfiles copies a person's set-up of an agent into a running sandbox's home.
func (m *Manager) PlaceDotfiles(ctx context.Context, name string, set api.Dotfiles) (api.Dotfiles, error) {
	defer m.HoldAwake(name)()
	_, s, err := m.running(ctx, name)
	if err != nil {
		return api.Dotfiles{}, err
	}
	if s.record.Isolation == api.Host {
		return api.Dotfiles{}, api.Errorf(api.CodeInvalid, "%s is not isolated, so it has no home of its own to copy into.", s.record.Name).Then("Use a container.")
	}
	return dotfiles.Place(ctx, browse.Remote{Session: s.session}, link.HomeDir, set)
}
