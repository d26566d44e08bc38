package sandbox

import (
	"context"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/store"
)

// findImage returns the image that ref names, pulled if need be. The empty ref is the one prepared for the sandbox's agent.
func (m *Manager) findImage(ctx context.Context, eng engine.Engine, record store.Sandbox, ref string) (name, id string, err error) {
	if ref != "" {
		id, err = m.parts.Images.Ensure(ctx, eng, ref, record.Name)
		return ref, id, err
	}
	definition, err := agent.Find(record.Agent)
	if err != nil {
		return "", "", err
	}
	return m.parts.Images.ReadyFor(ctx, eng, definition, record.Name)
}

// planImage moves a sandbox to another image. Its home, with the agent's login and conversations, stays.
func (m *Manager) planImage(ctx context.Context, p *changePlan) error {
	record := p.wanted
	switch {
	case p.Image == nil:
		return nil
	case record.Isolation == api.Host:
		return api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no image.").Then("Make another one, in a container.")
	}
	eng, err := m.parts.Open(ctx, record.Endpoint)
	if err != nil {
		return err
	}
	ref, id, err := m.findImage(ctx, eng, record, *p.Image)
	// The add-ons that the change brings go into the container that it has, if the image is otherwise the same.
	if err == nil && id != record.ImageID {
		var same string
		if same, err = m.withAddOns(ctx, eng, p.before.record, id); same == record.ImageID {
			id = same
		} else if err == nil {
			id, err = m.withAddOns(ctx, eng, record, id)
		}
	}
	if err != nil {
		return err
	}
	p.newImage = id != record.ImageID
	p.newContainer = p.newContainer || p.newImage
	p.edit(func(r *store.Sandbox) { r.Image, r.ImageID = ref, id })
	return nil
}

// tryImage uses a container of its own: that proves the image before the old one is given up,
// and the agent's home has no say in the answer.
func (m *Manager) tryImage(ctx context.Context, p *changePlan) error {
	if !p.newImage {
		return nil
	}
	record := p.wanted
	eng, err := m.parts.Open(ctx, record.Endpoint)
	if err != nil {
		return err
	}
	return m.parts.Loader.WithThrowaway(ctx, eng, record.Arch, launch.Task{Image: record.ImageID}, func(trial launch.Throwaway) error {
		packages, err := m.parts.Images.Packages(ctx, trial.Session, record.ImageID)
		p.edit(func(r *store.Sandbox) { r.Packages, r.AddOns = packages, wantedAddOns(record) })
		return err
	})
}
