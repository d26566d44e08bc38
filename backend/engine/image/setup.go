package image

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
	"paddock/backend/network/relay"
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
		steps = append(steps, preparationOf(definition.Install)...)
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
	return m.layer(ctx, eng, baseID, definition.Install, m.Loader.ImageRef(definition.ID), j, func(id string) error {
		return m.noteVersion(definition, id, j)
	})
}

// layer runs install steps in a throw-away sandbox, through the relay, and commits the result
// as prepared. It calls saved with that image's id before anything starts from it.
func (m *Manager) layer(
	ctx context.Context, eng engine.Engine, baseID string, steps []agent.Step,
	prepared string, j *job, saved func(id string) error,
) error {
	j.Advance()
	info, err := eng.Info(ctx)
	if err != nil {
		return err
	}
	var packages store.Packages
	found := make(chan struct{}) // closed once packages is set
	grant := func() relay.Grant {
		select {
		case <-found:
			return relay.Grant{Mode: api.NetAsk, Registries: packages.Hosts}
		default:
			return relay.Grant{}
		}
	}
	task := launch.Task{
		Image: baseID,
		Hello: link.Hello{CAs: m.Relay.Authorities(), Env: append(relay.Environment(), "HOME=/root", "DEBIAN_FRONTEND=noninteractive")},
		Serve: func(stream *link.Stream, request link.Request) error {
			var to link.Destination
			if request.Op == link.OpRelay && json.Unmarshal(request.Args, &to) == nil {
				m.Relay.Serve(stream.Pipe(), to, grant)
			}
			return nil
		},
	}
	err = m.Loader.WithThrowaway(ctx, eng, info.Arch, task, func(throwaway launch.Throwaway) (err error) {
		if packages, err = m.Packages(ctx, throwaway.Session, baseID); err != nil {
			return err
		}
		close(found)
		for _, step := range steps {
			j.Advance()
			if err := install(ctx, throwaway.Session, step, packages.Env, j); err != nil {
				return err
			}
		}
		j.Advance()
		if err := eng.Stop(ctx, throwaway.Name); err != nil {
			return err
		}
		committer, err := engine.As[engine.Committer](eng)
		if err != nil {
			return err
		}
		return committer.Commit(ctx, throwaway.Name, prepared)
	})
	if err != nil {
		return err
	}
	// A rootless engine's first start of an image can take minutes: spend them here.
	j.Advance()
	preparedID, err := eng.ImageID(ctx, prepared)
	if err == nil {
		err = saved(preparedID)
	}
	if err != nil {
		return err
	}
	return m.Loader.WithThrowaway(ctx, eng, info.Arch, launch.Task{Image: preparedID}, func(throwaway launch.Throwaway) error {
		_, err := m.Packages(ctx, throwaway.Session, preparedID)
		return err
	})
}

func install(ctx context.Context, session *link.Session, step agent.Step, env []string, j *job) error {
	fmt.Fprintf(j, "==> %s\n", step.Title)
	code, err := session.Script(ctx, link.Run{Argv: []string{"sh", "-c", step.Run}, Env: env, Root: true}, j)
	if err == nil && code != 0 {
		err = api.Errorf(api.CodeUnavailable, "The step “%s” failed with status %d.", step.Title, code).
			Then("Read the end of its log, and try again.")
	}
	return err
}
