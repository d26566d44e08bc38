package image

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/dockerfile"
	"paddock/backend/engine/toolchain"
	"paddock/backend/network/relay"
	"paddock/backend/text/visible"
)

// unpack also takes back the account that the guest has made, whose ids a Dockerfile's useradd often wants.
const unpack = `set -e
for table in /etc/passwd /etc/group /etc/shadow; do [ ! -f $table ] || sed -i -E '/^agent[0-9]+:/d' $table; done
mkdir -m 755 ` + dockerfile.Staged + `
`

// Build is a devcontainer's image.
type Build struct {
	Sandbox string
	File    *dockerfile.File
	Source  dockerfile.Source
	// Grant is what the sandbox may reach, beside registries.
	Grant func() relay.Grant
}

// Built is an image, and the variables that belong to it.
type Built struct {
	ID string
	// Inherited are those of the image that it starts from, and Env those that it sets.
	Inherited, Env map[string]string
}

// Build runs a Dockerfile in a throw-away sandbox, unless the same steps have run with the same files on the same image.
// The result is never asked for its registries: it has those of the image beneath, and of Paddock's own.
func (m *Manager) Build(ctx context.Context, eng engine.Engine, request Build) (built Built, err error) {
	baseID, err := m.Ensure(ctx, eng, request.File.Image, request.Sandbox)
	if err != nil {
		return built, err
	}
	if built.Inherited, err = m.Variables(ctx, eng, baseID); err != nil {
		return built, err
	}
	archive, err := os.CreateTemp("", "paddock-context-*.tar")
	if err != nil {
		return built, err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()
	addOn := AddOn{ID: devcontainerLayer, asker: request.Grant}
	if built.Env, err = addOn.addSteps(request, built.Inherited, archive); err != nil {
		return built, api.Errorf(api.CodeInvalid, "%s", visible.Text(fmt.Sprintf("%s cannot be built: %.500v.", request.Source.Dockerfile, err))).
			Then("Mend it, or make the sandbox without the devcontainer.")
	}
	if addOn.registries, err = m.ownRegistries(ctx, eng); err == nil {
		built.ID, _, err = m.withAddOn(ctx, eng, baseID, addOn, request.Sandbox)
	}
	return built, err
}

// Variables are those that an image sets.
func (m *Manager) Variables(ctx context.Context, eng engine.Engine, imageID string) (map[string]string, error) {
	output, err := m.askOnce(ctx, eng, imageID, "env", nil)
	variables := map[string]string{}
	for line := range strings.Lines(output) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		variables[name] = value
	}
	for _, name := range []string{"HOME", "USER", "LOGNAME", "SHELL", "PWD", "HOSTNAME"} { // the guest's own
		delete(variables, name)
	}
	return variables, err
}

// addSteps packs the files before any step runs, so that the image holds just what its name is the hash of.
func (a *AddOn) addSteps(request Build, inherited map[string]string, archive *os.File) (env map[string]string, err error) {
	hash := sha256.New()
	files, err := dockerfile.NewContext(request.Source, io.MultiWriter(archive, hash))
	if err != nil {
		return nil, err
	}
	steps, env, err := request.File.Steps(inherited, files)
	if err != nil {
		return nil, err
	}
	first := agent.Step{Title: "Prepare the build", Run: unpack}
	if size, _ := archive.Seek(0, io.SeekCurrent); size > 0 { // an image that gets no files needs no tar
		if err := files.Close(); err != nil {
			return nil, err
		}
		first.Run += fmt.Sprintf("tar -xof - -C %s # %x", dockerfile.Staged, hash.Sum(nil))
		a.input = io.NewSectionReader(archive, 0, 1<<62)
	}
	a.Install = []agent.Step{first}
	for _, step := range steps {
		a.Install = append(a.Install, agent.Step{Title: visible.Text(step.Title), Run: step.Run})
	}
	last := packagesStep("Install sudo and git", []string{"sudo", "git", "ca-certificates"}, true)
	last.Run = "rm -rf " + dockerfile.Staged + "\n" + last.Run
	a.Install = append(a.Install, last)
	return env, nil
}

// ownRegistries are those of Paddock's own image, as far as they are known. The list is never empty.
func (m *Manager) ownRegistries(ctx context.Context, eng engine.Engine) (registries []string, err error) {
	if _, id, err := m.Ready(ctx, eng, agent.Definition{}); err == nil {
		if err := m.Store.Get(registriesKey(id), &registries); err != nil {
			return nil, err
		}
	}
	return append([]string{""}, registries...), nil
}

// WithAgent returns an image that is the given one with an agent on top, in the version that Paddock's own image has.
func (m *Manager) WithAgent(
	ctx context.Context, eng engine.Engine, id string, definition agent.Definition, sandbox string,
) (string, error) {
	if len(definition.Install) == 0 {
		return id, nil
	}
	var version string
	if _, own, err := m.Ready(ctx, eng, definition); err == nil {
		_ = m.Store.Get(versionKey(own), &version) // unknown reads as the newest
	}
	definition, err := definition.At(version)
	if err != nil {
		return "", err
	}
	addOn := AddOn{ID: agentLayer, Title: definition.Title}
	if definition.NPM != "" {
		node := []api.Toolchain{{Name: "node", Pin: toolchain.AtLeast + "20"}}
		if err := m.readVersions(ctx, eng, id, node, nil); err != nil {
			return "", err
		}
		if !toolchain.Met(node[0]) {
			needed, _ := layerOf(node)
			addOn.Install, addOn.hosts, addOn.env = needed.Install, needed.hosts, needed.env
		}
	}
	addOn.Install = append(addOn.Install, definition.Install...)
	id, _, err = m.withAddOn(ctx, eng, id, addOn, sandbox)
	return id, err
}
