package image

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
	"paddock/backend/network/relay"
)

// layer runs an add-on's steps in a throw-away sandbox, through the relay, and commits the result
// as prepared. It calls saved with that image's id before anything starts from it.
func (m *Manager) layer(
	ctx context.Context, eng engine.Engine, baseID string, addOn AddOn, prepared string, j *job, saved func(id string) error,
) error {
	j.Advance()
	info, err := eng.Info(ctx)
	if err != nil {
		return err
	}
	var allowed atomic.Pointer[[]string] // nil until the registries are known
	grant := func() relay.Grant {
		hosts, granted := allowed.Load(), relay.Grant{Mode: api.NetAsk}
		if hosts == nil {
			return relay.Grant{}
		} else if addOn.asker != nil {
			granted = addOn.asker()
		}
		granted.Registries = *hosts
		return granted
	}
	var told string
	task := launch.Task{
		Image: baseID, ToCommit: true,
		Tell: func(why string) {
			if why != told {
				told = why
				fmt.Fprintln(j, why)
			}
		},
		Hello: link.Hello{CAs: m.Relay.Authorities(), Env: append(relay.Environment(), "HOME=/root", "DEBIAN_FRONTEND=noninteractive")},
		Serve: func(stream *link.Stream, request link.Request) error {
			var to link.Destination
			if request.Op == link.OpRelay && json.Unmarshal(request.Args, &to) == nil {
				m.Relay.Serve(stream.Pipe(), to, grant)
			}
			return nil
		},
	}
	err = m.Loader.WithThrowaway(ctx, eng, info.Arch, task, func(throwaway launch.Throwaway) error {
		if err := m.runSteps(ctx, throwaway.Session, baseID, addOn, j, allowed.Store); err != nil {
			return err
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
		_, err := m.registries(ctx, throwaway.Session, preparedID)
		return err
	})
}

// runSteps tells allow which hosts each step may reach. A trusted one may need the registry of a tool that the step before has brought.
func (m *Manager) runSteps(ctx context.Context, session *link.Session, baseID string, addOn AddOn, j *job, allow func(*[]string)) error {
	registries, err := m.registries(ctx, session, baseID)
	if err != nil {
		return err
	}
	for i, step := range addOn.Install {
		j.Advance()
		input := addOn.input
		if i > 0 {
			input = nil
		}
		if i > 0 && addOn.trusted {
			output, _, err := askSandbox(ctx, session, askImage, nil)
			if err != nil {
				return err
			}
			registries = strings.Split(output, "\n")
		}
		packages := merge(slices.Concat(registries, addOn.registries), computerMirrors())
		allow(new(slices.Concat(packages.Hosts, addOn.hosts)))
		if err := install(ctx, session, step, slices.Concat(packages.Env, addOn.env), input, j); err != nil {
			return err
		}
	}
	return nil
}

func install(ctx context.Context, session *link.Session, step agent.Step, env []string, input io.Reader, j *job) error {
	fmt.Fprintf(j, "==> %s\n", step.Title)
	code, err := session.Collect(ctx, link.Run{Argv: []string{"sh", "-c", step.Run}, Env: env, Root: true}, input, j, j)
	if err == nil && code != 0 {
		err = api.Errorf(api.CodeUnavailable, "The step “%s” failed with status %d.", step.Title, code).
			Then("Read the end of its log, and try again.")
	}
	return err
}
