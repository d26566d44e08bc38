package image

import (
	"context"
	"os"
	"slices"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/toolchain"
	"paddock/backend/network/relay"
)

// Toolchains asks for those of a sandbox.
type Toolchains struct {
	Sandbox string
	Wanted  []api.Toolchain
	// Installs says which to install, of those that the image does not have as they are wanted. Version is what it has.
	Installs func(api.Toolchain) bool
	// Otherwise ends the problem of one that is not installed for that reason.
	Otherwise string
	// Trusted is true of an image in which no project and no agent has had a say.
	Trusted bool
	// Env may have another PATH than the image.
	Env []string
}

// WithToolchains returns an image that is the given one with toolchains on top, and what it has of each.
// They share one layer, as each layer can cost a rootless engine a copy of the image. One that cannot be had is left
// out and gets a Problem. It is tried again for the next sandbox.
func (m *Manager) WithToolchains(
	ctx context.Context, eng engine.Engine, baseID string, request Toolchains,
) (id string, chains []api.Toolchain, err error) {
	chains = slices.Clone(request.Wanted)
	if err := m.readVersions(ctx, eng, baseID, chains, request.Env); err != nil {
		return "", nil, err
	}
	why := map[string]string{}
	var missing []api.Toolchain
	for _, chain := range chains {
		if chain.Problem != "" || toolchain.Met(chain) {
			continue
		}
		if request.Installs(chain) {
			missing = append(missing, chain)
		} else {
			why[chain.Name] = request.Otherwise
		}
	}
	for id = baseID; len(missing) > 0; {
		addOn, owners := layerOf(missing)
		addOn.trusted = request.Trusted
		layered, failed, err := m.withAddOn(ctx, eng, baseID, addOn, request.Sandbox)
		if err == nil {
			id = layered
			break
		} else if failed < 0 || !api.HasCode(err, api.CodeUnavailable) {
			return "", nil, err
		}
		why[missing[owners[failed]].Name] = api.AsError(err).Message
		missing = slices.Delete(missing, owners[failed], owners[failed]+1)
	}
	if err := m.readVersions(ctx, eng, id, chains, request.Env); err != nil {
		return "", nil, err
	}
	for i, chain := range chains {
		if reason, left := why[chain.Name]; chain.Problem == "" && (left || toolchain.Contradicts(chain)) {
			chains[i].Problem = strings.TrimSpace(toolchain.Lacking(chain, reason))
		}
	}
	return id, chains, nil
}

func (m *Manager) readVersions(ctx context.Context, eng engine.Engine, imageID string, chains []api.Toolchain, env []string) error {
	if !slices.ContainsFunc(chains, toolchain.Known) {
		return nil
	}
	output, err := m.askOnce(ctx, eng, imageID, toolchain.Probe(chains), env)
	for i, chain := range chains {
		chains[i].Version = toolchain.VersionIn(output, chain)
	}
	return err
}

// layerOf also returns, for each step, the place of its toolchain.
func layerOf(chains []api.Toolchain) (addOn AddOn, owners []int) {
	addOn.ID = toolchainsLayer
	for i, chain := range chains {
		recipe := toolchain.RecipeFor(chain)
		for _, step := range recipe.Steps {
			addOn.Install, owners = append(addOn.Install, agent.Step(step)), append(owners, i)
		}
		hosts := recipe.Hosts
		for _, variable := range recipe.Mirrors {
			if target, inside, err := relay.ParseURL(os.Getenv(variable)); err == nil {
				hosts = []string{target.String()}
				addOn.env = append(addOn.env, recipe.Mirrors[0]+"="+inside.String())
				break
			}
		}
		addOn.hosts = append(addOn.hosts, hosts...)
	}
	return addOn, owners
}
