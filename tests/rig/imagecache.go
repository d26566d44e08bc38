package rig

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// cachedLayers is where a Computer sees the cache's layers, which its user could not reach otherwise.
const cachedLayers = "storage/cached-layers"

// fillStorage has fill make images. That is slow, so a Computer whose Podman has not run yet
// gets what fill once made on another one, from the same recipe.
func (c *Computer) fillStorage(key, recipe string, fill func(*Computer) error) error {
	if used, _ := os.ReadDir(c.Path("storage")); len(used) > 0 || os.Geteuid() != 0 {
		return fill(c)
	}
	version, err := output(exec.Command("podman", "--version"), nil)
	if err != nil {
		return err
	}
	if c.Rootless { // the files' owners are its subordinate ids
		ids, _ := output(exec.Command("grep", "-h", "^"+rootlessUser+":", "/etc/subuid", "/etc/subgid"), nil)
		recipe += ids
	}
	name := fmt.Sprintf("%s-storage-%.4x", key, sha256.Sum256(fmt.Append(nil, recipe, version, c.UID)))
	stored, err := cached(name, func(stored string) (err error) {
		maker, err := NewComputer(c.Rootless)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, maker.Close()) }()
		if err := fill(maker); err != nil {
			return err
		}
		return maker.saveImages(stored)
	})
	if err != nil {
		return err
	}
	return c.mountImages(stored)
}

// saveImages leaves out Podman's own database, which holds the path of its storage.
func (c *Computer) saveImages(stored string) error {
	const script = `set -e; mkdir -m 700 "$1"; cd "$0"
		cp --archive --target-directory "$1" overlay overlay-images overlay-layers
		for files in overlay/*/diff*; do
			if [ -L "$files" ]; then rm "$1/$files"; cp --archive -H "$files" "$1/$files"; fi
		done`
	_, err := output(exec.Command("sh", "-c", script, c.Path("storage"), stored), nil)
	return err
}

// mountImages copies Podman's few records of the stored images. Each layer's files, of which there
// are tens of thousands, stay in the cache, behind a symlink and a read-only mount.
func (c *Computer) mountImages(stored string) error {
	layers := c.Path(cachedLayers)
	if err := os.Mkdir(layers, 0o700); err != nil {
		return err
	}
	if err := unix.Mount(filepath.Join(stored, "overlay"), layers, "", unix.MS_BIND, ""); err != nil {
		return fmt.Errorf("mounting the cached layers: %w", err)
	}
	if err := unix.Mount("", layers, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY, ""); err != nil {
		unmount(layers)
		return fmt.Errorf("making the cached layers read-only: %w", err)
	}
	const records = `set -o pipefail; tar -c -C "$0" --exclude 'diff*' . | tar -x --no-overwrite-dir -C "$1"`
	if _, err := output(exec.Command("bash", "-c", records, stored, c.Path("storage")), nil); err != nil {
		return err
	}
	folders, err := fs.Glob(os.DirFS(layers), "*/diff*")
	for _, files := range folders {
		err = errors.Join(err, os.Symlink(filepath.Join(layers, files), c.Path("storage/overlay/"+files)))
	}
	return err
}
