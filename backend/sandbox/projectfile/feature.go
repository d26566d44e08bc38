package projectfile

import (
	"context"
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Feature keeps which file a sandbox follows. That file's hosts are allowed for as long as it does.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Relay   *relay.Relay
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	if choice := request.FromFolder; choice != nil {
		record.ProjectFile = store.ProjectFile{Digest: choice.Digest, Settings: choice.Settings}
	}
	return nil
}

// Plan takes back the hosts, allow rules and variables that the new file has dropped. What the old one hid or denied stays.
func (f *Feature) Plan(_ context.Context, c *sandbox.Change) error {
	if c.FromFolder == nil {
		return nil
	}
	if !f.Sandbox.Can().Contain {
		return api.Errorf(api.CodeInvalid, "With host isolation %s is not used, as it would act on this computer.", api.ProjectFileName).
			Then("Give the settings that you want as flags.")
	}
	had, file := c.Before.Record.ProjectFile.Settings, c.FromFolder.Settings
	c.Edit(func(r *store.Sandbox) {
		r.ProjectFile, r.Env = store.ProjectFile{Digest: c.FromFolder.Digest, Settings: file}, maps.Clone(r.Env)
		for name, value := range had.Env {
			_, stays := file.Env[name]
			if _, named := c.Env[name]; !stays && !named && r.Env[name] == value {
				delete(r.Env, name)
			}
		}
	})
	c.At(sandbox.Stored, func(context.Context) error {
		f.Relay.Reconsider()
		return f.dropAllowRules(without(had.Allow, slices.Concat(file.Allow, c.Allow)))
	})
	return nil
}

func (f *Feature) dropAllowRules(patterns []string) error {
	approvals := f.Sandbox.Manager.Approvals
	for _, rule := range approvals.Rules() {
		if rule.Sandbox == f.Sandbox.Name && rule.Effect == api.Allow && !rule.Exact && slices.Contains(patterns, rule.Pattern) {
			if err := approvals.DeleteRule(rule.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	described.ProjectFile = status.Record.ProjectFile.Digest
}
