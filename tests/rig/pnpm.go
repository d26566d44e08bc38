package rig

import (
	"errors"
	"os"
	"os/exec"
)

// Pnpm returns a folder of the Computer's, to share with a sandbox, that has that version of pnpm from npm as .bin/pnpm.
func (c *Computer) Pnpm(version string) (string, error) {
	kept, err := cached("pnpm-"+version, func(path string) error {
		_, err := output(exec.Command("npm", "install", "--no-audit", "--prefix", path, "pnpm@"+version), nil)
		return err
	})
	if err != nil {
		return "", err
	}
	return c.copyOf(kept+"/node_modules", "pnpm")
}

// copyOf copies a folder of the cache into the Computer's home.
func (c *Computer) copyOf(kept, name string) (string, error) {
	folder, err := os.MkdirTemp(c.Path("user"), name)
	if err != nil {
		return "", err
	}
	// Hard links, unless the cache is on another disk.
	if exec.Command("cp", "-al", kept+"/.", folder).Run() != nil {
		_, err = output(exec.Command("cp", "-a", kept+"/.", folder), nil)
	}
	return folder, errors.Join(err, os.Chmod(folder, 0o755))
}
