package image

import (
	"cmp"
	"context"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/store"
)

// SetUp starts to fetch a base image and prepare it for an agent, in place of any earlier set-up.
func (m *Manager) SetUp(ctx context.Context, request api.SetUpImage) (api.Job, error) {
	definition, err := agent.Find(cmp.Or(request.Agent, agent.Default))
	if err != nil {
		return api.Job{}, err
	}
	base, err := m.source(request)
	if err != nil {
		return api.Job{}, err
	}
	eng, err := m.Open(ctx, request.Endpoint)
	if err != nil {
		return api.Job{}, err
	}
	steps := []string{base.title}
	if len(definition.Install) > 0 {
		steps = append(steps, preparationOf(agentSteps(base.ref, definition))...)
	}

	m.starting.Lock()
	defer m.starting.Unlock()
	earlier := m.cancel(func(j api.Job) bool { return j.Sandbox == "" })
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j := newJob("", steps, cancel, m.Changed)
	for _, old := range earlier {
		m.unlist(old)
	}
	j.Advance()
	m.list(j)
	go func() {
		err := base.fetch(ctx, eng, j)
		if err == nil {
			err = m.Store.Set(store.KeyBaseImage, base.ref)
		}
		if err == nil && len(definition.Install) > 0 {
			err = m.prepare(ctx, eng, base.ref, definition, j)
		}
		j.Finish(ctx, err)
	}()
	return j.snapshot(), nil
}

// prepare makes the agent's image.
func (m *Manager) prepare(ctx context.Context, eng engine.Engine, base string, definition agent.Definition, j *job) error {
	baseID, err := eng.ImageID(ctx, base)
	if err != nil {
		return err
	}
	return m.layer(ctx, eng, baseID, AddOn{Install: agentSteps(base, definition)}, m.Loader.ImageRef(definition.ID), j, func(id string) error {
		return m.noteVersion(definition, id, j)
	})
}
