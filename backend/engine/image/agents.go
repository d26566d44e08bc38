package image

import (
	"context"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/store"
)

func versionKey(imageID string) string { return "agentVersion:" + imageID }

// Catalog lists the terminal agents, with the person's definitions read anew.
func (m *Manager) Catalog(ctx context.Context, endpoint string) api.AgentCatalog {
	agent.Reload()
	m.Changed()
	catalog := api.AgentCatalog{Agents: []api.InstalledAgent{}, Folder: agent.Folder(), Broken: agent.Broken()}
	eng, err := m.Open(ctx, endpoint)
	for _, definition := range agent.All() {
		if definition.ID == agent.Shell {
			continue
		}
		listed := describeAgent(definition)
		if err == nil {
			var id string
			if _, id, err = m.Ready(ctx, eng, definition); api.HasCode(err, api.CodeNoImage) {
				err = nil
			}
			if listed.Installed = id != ""; len(definition.Install) > 0 {
				_ = m.Store.Get(versionKey(id), &listed.Version) // unreadable reads as unknown
			}
		}
		catalog.Agents = append(catalog.Agents, listed)
	}
	if err != nil {
		catalog.Problem = api.AsError(err)
	}
	return catalog
}

func describeAgent(definition agent.Definition) api.InstalledAgent {
	return api.InstalledAgent{ID: definition.ID, Title: definition.Title, Gate: definition.Gate, Installable: len(definition.Install) > 0}
}

func installed(definition agent.Definition, j *job) api.InstalledAgent {
	described := describeAgent(definition)
	described.Installed, described.Version = true, definition.VersionIn(j.snapshot().Log)
	return described
}

// noteVersion remembers which version a job has just put into the agent's image.
func (m *Manager) noteVersion(definition agent.Definition, imageID string, j *job) error {
	return m.Store.Set(versionKey(imageID), installed(definition, j).Version)
}

// ReadyFor is Ready for a new sandbox. An agent that is not installed yet is installed first, if set-up has fetched a base.
func (m *Manager) ReadyFor(
	ctx context.Context, eng engine.Engine, definition agent.Definition, sandbox string,
) (ref, id string, err error) {
	ref, id, err = m.Ready(ctx, eng, definition)
	if steps := everydaySteps(ref); err == nil && ref == store.DefaultBaseImage && steps != nil { // no agent's image has brought them
		id, _, err = m.withAddOn(ctx, eng, id, AddOn{ID: everydayLayer, Install: steps, trusted: true}, sandbox)
		return ref, id, err
	}
	if !api.HasCode(err, api.CodeNoImage) || len(definition.Install) == 0 {
		return ref, id, err
	}
	if _, err := m.prepareAgent(ctx, eng, definition, sandbox); err != nil {
		return "", "", err
	}
	return m.Ready(ctx, eng, definition)
}

// Install prepares an agent's image anew. Sandboxes that exist stay as they are, and so does the last image if this fails.
func (m *Manager) Install(ctx context.Context, definition agent.Definition, endpoint string) (api.InstalledAgent, error) {
	eng, err := m.Open(ctx, endpoint)
	if err != nil {
		return api.InstalledAgent{}, err
	}
	return m.prepareAgent(ctx, eng, definition, "")
}

func (m *Manager) prepareAgent(
	ctx context.Context, eng engine.Engine, definition agent.Definition, sandbox string,
) (api.InstalledAgent, error) {
	settings, err := m.Store.Settings()
	if err != nil {
		return api.InstalledAgent{}, err
	}
	if id, err := eng.ImageID(ctx, settings.BaseImage); err != nil {
		return api.InstalledAgent{}, err
	} else if id == "" {
		return api.InstalledAgent{}, m.notPrepared(ctx, eng)
	}
	if err := checkInstallable(definition); err != nil {
		return api.InstalledAgent{}, err
	}
	what := installation{
		title: definition.Title, agent: definition.ID, sandbox: sandbox, target: "image",
		steps: preparationOf(agentSteps(settings.BaseImage, definition)),
	}
	j, err := m.track(ctx, what, func(ctx context.Context, j *job) error {
		if sandbox != "" {
			if _, _, err := m.Ready(ctx, eng, definition); err == nil {
				return nil // for another sandbox, while this one waited
			}
		}
		return m.prepare(ctx, eng, settings.BaseImage, definition, j)
	})
	return installed(definition, j), err
}

// InstallIn runs an agent's steps in a sandbox that runs.
func (m *Manager) InstallIn(
	ctx context.Context, definition agent.Definition, sandbox string, session *link.Session,
) (api.InstalledAgent, error) {
	if err := checkInstallable(definition); err != nil {
		return api.InstalledAgent{}, err
	}
	j, err := m.installIn(ctx, installation{title: definition.Title, agent: definition.ID, sandbox: sandbox}, definition.Install, session)
	return installed(definition, j), err
}

func checkInstallable(definition agent.Definition) error {
	if len(definition.Install) == 0 {
		return api.Errorf(api.CodeInvalid, "%s has nothing to install.", definition.Title).Then("See the agents with `paddock agent ls`.")
	}
	return nil
}
