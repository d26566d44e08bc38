package software

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/dockerfile"
	"paddock/backend/engine/image"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/network/relay"
	"paddock/backend/sandbox/setup"
	"paddock/backend/store"
)

// useDevcontainer gives a new sandbox its devcontainer's image, variables and set-up, where the request has none.
func (f *Image) useDevcontainer(ctx context.Context, on engine.Engine, request api.CreateSandbox) (from origin, err error) {
	s, record := f.Sandbox, f.Sandbox.Record()
	root, err := f.openProject(record)
	if err != nil {
		return from, err
	}
	defer root.Close()
	chosen, err := setup.ChosenDevcontainer(root, *request.Devcontainer, record.Arch)
	if err != nil {
		return from, err
	}
	var built image.Built
	if from = originOf(request.Image); from == fromPaddock && chosen.Build != nil {
		from, record.Image = fromDevcontainer, cmp.Or(chosen.Dockerfile, chosen.Image)
		built, err = f.build(ctx, on, root, chosen)
	} else if record.Image, built.ID, err = f.find(ctx, on, record, request.Image); err == nil {
		built.Inherited, err = f.Images.Variables(ctx, on, built.ID)
	}
	if err == nil {
		err = chosen.Fill(&record, s.Workdir(), built.Inherited, built.Env)
	}
	if err == nil {
		s.Note(func(r *store.Sandbox) {
			r.Image, r.ImageID, r.Env, r.Setup = record.Image, built.ID, record.Env, record.Setup
		})
	}
	return from, err
}

// build runs under the sandbox's own network mode and rules, with none of its keys.
func (f *Image) build(ctx context.Context, on engine.Engine, root *os.Root, chosen *setup.Devcontainer) (image.Built, error) {
	record := f.Sandbox.Record()
	definition, err := agent.Find(record.Agent)
	if err != nil {
		return image.Built{}, err
	}
	// A device's request is checked before its files are read, so that check has not seen this image.
	if registry, _, _ := strings.Cut(chosen.Image, "/"); record.ForDevice && registry != "localhost" && relay.LeadsInward(ctx, registry) {
		return image.Built{}, api.Errorf(api.CodeForbidden, "The devcontainer's image lies on the server's loopback.").
			Then("Name it with --image.")
	}
	hidden := share.Hider(record.Hide)
	keptOut := func(name string) bool {
		path := filepath.Join(root.Name(), name)
		return hidden != nil && hidden(name) || share.HiddenIn(record.Folders, record.Hide, path) || mask.Find(root.Name(), path) != nil
	}
	built, err := f.Images.Build(ctx, on, image.Build{
		Sandbox: record.Name, File: chosen.Build,
		Source: dockerfile.Source{Root: root, Dir: chosen.Context, Dockerfile: cmp.Or(chosen.Dockerfile, chosen.File), KeptOut: keptOut},
		Grant: func() relay.Grant {
			return relay.Grant{Sandbox: record.Name, Requester: "The devcontainer's build", Mode: record.NetMode()}
		},
	})
	if err == nil {
		built.ID, err = f.Images.WithAgent(ctx, on, built.ID, definition, record.Name)
	}
	return built, err
}
