package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Debian's npm is over 300 packages, which would be most of the build's time.
const bootstrapOnce = `#!/bin/bash
built=%s/$(sha256sum <<<"$*" | cut -c1-8).tar
if [ ! -e "$built" ]; then /usr/bin/mmdebstrap "${@/,npm,/,}" >"$built.part" && mv "$built.part" "$built" || exit; fi
exec cat "$built"
`

// CacheBootstrap puts an mmdebstrap into the Computer's bin that runs the real one only for arguments that are new.
// Save adds what it has built to the cache.
func (c *Computer) CacheBootstrap() (save func() error, err error) {
	own := c.Path("bootstraps")
	earlier, err := cached("bootstraps", func(path string) error { return os.Mkdir(path, 0o755) })
	if err != nil {
		return nil, err
	}
	if _, err := output(exec.Command("cp", "--recursive", earlier, own), nil); err != nil {
		return nil, err
	}
	save = func() error {
		built, err := filepath.Glob(own + "/*.tar")
		for _, file := range built {
			_, saveErr := cached("bootstraps/"+filepath.Base(file), func(path string) error { return exec.Command("cp", file, path).Run() })
			err = errors.Join(err, saveErr)
		}
		return err
	}
	return save, errors.Join(c.Give(own), os.WriteFile(c.Path("bin/mmdebstrap"), fmt.Appendf(nil, bootstrapOnce, own), 0o755))
}
