package rig

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"paddock/backend/agent"
	"paddock/backend/store"
)

// ImportFixture puts the fixture image into a Computer's Podman under that name.
func (c *Computer) ImportFixture(name string) error { return c.Import("fixture", RootFS, name) }

// Import makes an image of a root file system, which key names in the cache.
func (c *Computer) Import(key string, rootfs func() (string, error), name string) error {
	path, err := rootfs()
	if err != nil {
		return err
	}
	const unnamed = "localhost/unnamed"
	err = c.fillStorage(key, path, func(maker *Computer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err = maker.Feed(io.MultiReader(file), "podman", "import", "-", unnamed); err != nil || maker == c || !c.Rootless {
			return err
		}
		// At an image's first start, rootless Podman copies it for other owners. That copy is cached too.
		if _, err = maker.Output("paddock", "create", "first", "--image", unnamed); err == nil {
			_, err = maker.Output("paddock", "clean", "--all", "--yes")
		}
		return err
	})
	if err == nil {
		_, err = c.Output("podman", "tag", unnamed, name)
	}
	if err == nil {
		_, err = c.Output("podman", "untag", unnamed, unnamed)
	}
	return err
}

// Prepare gives a new Computer the fixture as its base image, and the image that Paddock makes of it for Claude Code.
func (c *Computer) Prepare() error {
	definition, version, err := testedAgent(agent.Default)
	if err != nil {
		return err
	}
	// The images' names hold the id of their data folder.
	fixID := func(c *Computer) error {
		if err := os.MkdirAll(c.Home().Data, 0o700); err != nil {
			return err
		}
		return errors.Join(os.WriteFile(filepath.Join(c.Home().Data, "id"), []byte("7e577e57"), 0o600), c.Give(c.Path("paddock")))
	}
	recipe := fmt.Sprint(store.DefaultBaseImage, version, definition.Install)
	return errors.Join(fixID(c), c.fillStorage("prepared", recipe, func(maker *Computer) error {
		if err := errors.Join(fixID(maker), maker.ImportFixture(store.DefaultBaseImage)); err != nil {
			return err
		}
		return maker.install(definition.ID, version)
	}))
}
