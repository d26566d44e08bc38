package doctor

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
	"paddock/backend/text/quantity"
)

// probe really runs a container, from an empty image so that it needs no
// download, and reads its caps back. The caller holds c.probing.
func (c *Checker) probe(ctx context.Context, eng engine.Engine, info engine.Info, check api.Check) (api.Check, error) {
	ctx = context.WithoutCancel(ctx)
	var rootfs bytes.Buffer
	archive := tar.NewWriter(&rootfs)
	for _, folder := range []string{"etc/", "run/", "home/"} {
		_ = archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: folder, Mode: 0o755}) // memory takes any write
	}
	_ = archive.Close()
	ref := c.Loader.ImageRef("probe")
	err := eng.Import(ctx, bytes.NewReader(rootfs.Bytes()), ref, c.Loader.Labels("image"))
	if err != nil {
		return check, diagnose(err)
	}
	defer eng.RemoveImage(ctx, ref) //nolint:errcheck // it is empty

	asked := link.Caps{CPUs: 1, Memory: 256 * quantity.MB, Pids: 256}
	var limits api.Limits
	err = c.Loader.WithThrowaway(ctx, eng, info.Arch, launch.Task{Image: ref, Caps: asked}, func(sandbox launch.Throwaway) error {
		limits = launch.CompareCaps(asked, sandbox.Caps, info.Uncapped)
		return nil
	})
	if err != nil {
		return check, diagnose(err)
	}
	var loose []string
	for i, limit := range []api.Limit{limits.CPUs, limits.Memory, limits.Pids} {
		if limit.Held != api.Enforced {
			loose = append(loose, []string{"CPU", "memory", "processes"}[i])
		}
	}
	if len(loose) > 0 {
		check.Detail, check.Fix = fmt.Sprintf("Caps on %s will not be enforced. %s", strings.Join(loose, ", "), info.Uncapped), info.UncappedFix
	} else {
		check.Status, check.Detail, check.Fix = api.OK, "CPU, memory and processes are enforced", ""
	}
	return check, nil
}

// diagnose gives a failed probe a fix in place of "run doctor".
func diagnose(err error) error {
	failure := api.AsError(err)
	if !strings.Contains(failure.Next, "paddock doctor") {
		return failure
	}
	return failure.Then("See whether the engine runs a container of your own, or attach `paddock doctor --report` to a bug report.")
}
