package software

import (
	"context"
	"fmt"
	"os"
	"slices"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/toolchain"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/folders"
	"paddock/backend/store"
)

// origin is who has chosen a sandbox's image, which decides what Paddock adds to it.
type origin int

const (
	// fromPaddock gets every toolchain as it is pinned.
	fromPaddock origin = iota
	// fromDevcontainer gets those that it lacks altogether.
	fromDevcontainer
	// fromPerson is used as it is.
	fromPerson
)

func originOf(ref string) origin {
	if ref == "" {
		return fromPaddock
	}
	return fromPerson
}

// openProject opens the first folder. A new copy of one on this computer is not made yet, and will hold the same.
func (f *Image) openProject(record store.Sandbox) (*os.Root, error) {
	if first := record.Folders[0]; first.Sent == "" && record.Phase == store.Creating {
		return os.OpenRoot(first.Path)
	}
	return os.OpenRoot(sandbox.Of[*folders.Copies](f.Sandbox).Source(record.Folders[0]))
}

// wantedToolchains finds none in a folder that cannot be read, which the start reports.
func (f *Image) wantedToolchains(record store.Sandbox) []api.Toolchain {
	if record.NoToolchains {
		return nil
	}
	root, err := f.openProject(record)
	if err != nil {
		return nil
	}
	defer root.Close()
	return toolchain.Detect(root)
}

func (f *Image) withToolchains(
	ctx context.Context, on engine.Engine, record store.Sandbox, id string, from origin,
) (string, []api.Toolchain, error) {
	request := image.Toolchains{
		Sandbox: record.Name, Wanted: f.wantedToolchains(record), Trusted: from == fromPaddock, Otherwise: "Its image is used as it is.",
		Installs: func(chain api.Toolchain) bool {
			return from == fromPaddock || from == fromDevcontainer && chain.Version == ""
		},
	}
	if path, set := record.Env["PATH"]; set {
		request.Env = []string{"PATH=" + path}
	}
	if from == fromPerson { // only a pin can be broken
		request.Wanted = slices.DeleteFunc(request.Wanted, func(chain api.Toolchain) bool { return chain.Pin == "" })
	}
	return f.Images.WithToolchains(ctx, on, id, request)
}

// Prepare notices a pin that has changed since the sandbox got its image.
func (f *Image) Prepare(context.Context, *engine.Spec) error {
	if record := f.Sandbox.Record(); record.Phase != store.Creating && record.Toolchains != nil {
		next := fmt.Sprintf("`paddock set %s --newest-image` installs it.", record.Name)
		f.compared.Store(new(toolchain.Compare(record.Toolchains, f.wantedToolchains(record), next)))
	}
	return nil
}

func (f *Image) packages(ctx context.Context, session *link.Session, record store.Sandbox) (store.Packages, error) {
	packages, err := f.Images.Packages(ctx, session, record.ImageID)
	packages.Env = append(packages.Env, toolchain.RegistryEnv(record.Toolchains, packages.Env)...)
	return packages, err
}
