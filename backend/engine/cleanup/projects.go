package cleanup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine"
)

// Setup is the kept result of a project's set-up.
type Setup struct {
	ID, Folder, Command string
	Size                int64
}

// Setups holds those.
type Setups interface {
	List() []Setup
	Remove(id string) error
}

func (c *Cleaner) sortSetups(s *survey) {
	if c.Setups == nil {
		return
	}
	for _, setup := range c.Setups.List() {
		it := &item{remove: func(context.Context, bool) error { return c.Setups.Remove(setup.ID) }}
		command, _, _ := strings.Cut(setup.Command, "\n")
		it.Name, it.Size, it.Detail = setup.Folder, setup.Size, fmt.Sprintf("What `%.80s` made, for later tasks", command)
		s.add(api.StoredSetup, setup.ID, it)
	}
}

func (s *survey) addLogin(at *contents, volume engine.Object) {
	it := &item{
		wanted: "Only a full cleaning removes logins.",
		remove: func(ctx context.Context, _ bool) error { return at.inventory.RemoveVolume(ctx, volume.ID) },
	}
	it.Name, it.Size, it.Engine = volume.Labels[engine.LabelProject], volume.Size, at.title
	it.Detail = "Where " + volume.Labels[engine.LabelAgent] + " keeps its login, for this project's tasks"
	for _, sandbox := range s.sandboxes {
		if slices.Contains(sandbox.Volumes, volume.ID) && slices.Contains(at.endpoints, sandbox.Endpoint) {
			it.users = append(it.users, sandbox.item)
		}
	}
	s.add(api.StoredLogin, at.key+" "+volume.ID, it)
}
