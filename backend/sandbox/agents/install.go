package agents

import (
	"context"
	"path"

	"paddock/backend/agent"
	"paddock/backend/agent/dotfiles"
	"paddock/backend/api"
	"paddock/backend/engine/image"
	"paddock/backend/folder/browse"
	"paddock/backend/link"
	"paddock/backend/sandbox"
)

// Install installs or updates an agent, for new sandboxes or in one that runs. It goes on if its caller leaves.
func Install(
	ctx context.Context, m *sandbox.Manager, images *image.Manager, id string, request api.InstallAgent,
) (api.InstalledAgent, error) {
	agent.Reload()
	definition, err := agent.Find(id)
	if err == nil {
		definition, err = definition.At(request.Version)
	}
	if err != nil {
		return api.InstalledAgent{}, err
	}
	if request.Sandbox == "" {
		return images.Install(m.Context(), definition, request.Endpoint)
	}
	s, err := m.Find(request.Sandbox)
	if err != nil {
		return api.InstalledAgent{}, err
	}
	l, release, err := s.Use(ctx)
	if err != nil {
		return api.InstalledAgent{}, err
	}
	defer release()
	switch {
	case !s.Can().Contain:
		return api.InstalledAgent{}, api.Errorf(api.CodeInvalid, "%s is not isolated, so that would change this computer.", s.Name).
			Then("Use a container for %s.", definition.Title)
	case s.Record().NetMode() == api.NetNone:
		return api.InstalledAgent{}, api.Errorf(api.CodeConflict, "The network of %s is off.", s.Name).
			Then("Turn it on for the download, with `paddock set %s --net ask`.", s.Name)
	}
	return images.InstallIn(m.Context(), definition, s.Name, l.Session)
}

// PlaceDotfiles copies a person's set-up of an agent into the sandbox's home.
func (f *Feature) PlaceDotfiles(ctx context.Context, set api.Dotfiles) (api.Dotfiles, error) {
	defer f.Sandbox.Awake.Hold()()
	l, err := f.Sandbox.Look(ctx) // no Use, after which a set-up's result would not be kept
	if err != nil {
		return api.Dotfiles{}, err
	}
	if !f.Sandbox.Can().Contain {
		return api.Dotfiles{}, api.Errorf(api.CodeInvalid, "%s is not isolated, so it has no home of its own to copy into.", f.Sandbox.Name).
			Then("Use a container.")
	}
	for _, file := range set.Files {
		f.Brings(path.Join(link.HomeDir, file.Path))
	}
	return dotfiles.Place(ctx, browse.Remote{Session: l.Session}, link.HomeDir, set)
}
