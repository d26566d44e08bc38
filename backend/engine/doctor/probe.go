package doctor

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
	"paddock/backend/text/quantity"
)

// probe really runs a container, reads its caps back, and does in a shared folder what a sandbox does. The image is the prepared one,
// or else "" for an empty one, which needs no download. The caller holds c.probing.
func (c *Checker) probe(ctx context.Context, eng engine.Engine, image string, s *outcome) error {
	ctx = context.WithoutCancel(ctx)
	folder := &probeShare{loader: c.Loader, engine: eng, hasGit: image != ""}
	remove, err := folder.make()
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "Paddock cannot write to its data folder (%v).", err).Then("Free some space, or check its owner.")
	}
	defer remove()
	if image == "" {
		image = c.Loader.ImageRef("probe")
		if err := c.importEmpty(ctx, eng, image); err != nil {
			return diagnose(err)
		}
		// An engine that is not set up is left as it was found.
		defer discard(ctx, eng, image)
		if id, err := eng.ImageID(ctx, c.Loader.MounterImage()); err == nil && id == "" {
			defer discard(ctx, eng, c.Loader.MounterImage())
		}
	}
	task := launch.Task{Image: image, Caps: link.Caps{CPUs: 1, Memory: 256 * quantity.MB, Pids: 256}}
	folder.addTo(&task)
	err = c.Loader.WithThrowaway(ctx, eng, s.info.Arch, task, func(sandbox launch.Throwaway) error {
		s.caps = capsCheck(s.caps, launch.CompareCaps(task.Caps, sandbox.Caps, s.info.Uncapped), s.info)
		trying, cancel := context.WithTimeout(ctx, 2*time.Minute)
		defer cancel()
		s.folders = folder.try(trying, sandbox)
		return nil
	})
	if err != nil {
		return diagnose(err)
	}
	return nil
}

// discard removes an empty image that the probe has made. A mounter removes itself, and holds its image until it is gone.
func discard(ctx context.Context, eng engine.Images, ref string) {
	err := eng.RemoveImage(ctx, ref)
	for began := time.Now(); err != nil && time.Since(began) < 15*time.Second; err = eng.RemoveImage(ctx, ref) {
		time.Sleep(50 * time.Millisecond)
	}
	if err != nil {
		slog.Warn("a check has left an empty image behind", "image", ref, "error", err)
	}
}

// probeApart starts a pod of the base image, which proves its rights and that it has no way out. Each agent is installed at its first use.
func (c *Checker) probeApart(ctx context.Context, eng engine.Engine, s *outcome) {
	ref, id, err := c.Images.Ready(ctx, eng, agent.Definition{})
	task := launch.Task{Image: id, Caps: link.Caps{CPUs: 1, Memory: 256 * quantity.MB}}
	if err == nil {
		err = c.Loader.WithThrowaway(ctx, eng, s.info.Arch, task, func(pod launch.Throwaway) error {
			limits := launch.CompareCaps(task.Caps, pod.Caps, s.info.Uncapped)
			if limits.Pids.Held = api.Enforced; capsCheck(s.caps, limits, s.info).Status == api.OK {
				s.caps.Status, s.caps.Detail, s.caps.Fix = api.OK, "CPU and memory are enforced; the nodes cap processes", ""
			} else {
				s.caps = capsCheck(s.caps, limits, s.info)
			}
			return nil
		})
	}
	if err != nil {
		s.failure = api.AsError(err)
		return
	}
	s.image.Status, s.image.Detail, s.image.Fix = api.OK, ref, ""
}

func (c *Checker) importEmpty(ctx context.Context, eng engine.Engine, ref string) error {
	var rootfs bytes.Buffer
	archive := tar.NewWriter(&rootfs)
	for _, folder := range []string{"etc/", "run/", "home/"} {
		_ = archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: folder, Mode: 0o755}) // memory takes any write
	}
	_ = archive.Close()
	return eng.Import(ctx, bytes.NewReader(rootfs.Bytes()), ref, c.Loader.Labels("image"))
}

func capsCheck(check api.Check, limits api.Limits, info engine.Info) api.Check {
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
	return check
}

// diagnose gives a failed probe a fix in place of "run doctor".
func diagnose(err error) error {
	failure := api.AsError(err)
	if !strings.Contains(failure.Next, "paddock doctor") {
		return failure
	}
	return failure.Then("See whether the engine runs a container of your own, or attach `paddock doctor --report` to a bug report.")
}
