// Package logins lets the tasks of a project share their agent's login, in a volume of the engine's. The service never reads it.
package logins

import (
	"context"
	"crypto/sha256"
	"fmt"

	"paddock/backend/agent"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/sandbox"
)

// Feature gives a task the volume. In any other sandbox it does nothing.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
}

func (f *Feature) definition() (definition agent.Definition, shares bool) {
	record := f.Sandbox.Record()
	if record.Task == nil {
		return definition, false
	}
	definition, err := agent.Find(record.Agent)
	return definition, err == nil && definition.SharedLogin != agent.SharedLogin{}
}

// Volumes is empty for a sandbox that keeps its login to itself.
func (f *Feature) Volumes() []engine.Volume {
	definition, shares := f.definition()
	if !shares {
		return nil
	}
	record, loader := f.Sandbox.Record(), f.Sandbox.Manager.Loader
	labels := loader.Labels(engine.RoleLogin)
	labels[engine.LabelProject], labels[engine.LabelAgent] = record.Task.Folder, definition.Title
	name := fmt.Sprintf("paddock_login_%.10x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", loader.ID, definition.ID, record.TaskProject())))
	return []engine.Volume{{Name: name, Target: link.LoginVolume, Labels: labels}}
}

// Prepare implements sandbox.Feature.
func (f *Feature) Prepare(_ context.Context, spec *engine.Spec) error {
	spec.Volumes = append(spec.Volumes, f.Volumes()...)
	return nil
}

// Greet implements sandbox.Feature.
func (f *Feature) Greet(hello *link.Hello) error {
	if definition, shares := f.definition(); shares {
		if hello.Agents.LoginFile = definition.SharedLogin.File; definition.SharedLogin.Env != "" {
			hello.Env = append(hello.Env, definition.SharedLogin.Env+"="+link.LoginDir)
		}
	}
	return nil
}
