// Package preflight checks whether this computer can run sandboxes, and says how to mend it.
package preflight

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/boot"
	"paddock/backend/engine"
	"paddock/backend/image"
	"paddock/backend/link"
	"paddock/backend/quantity"
)

// What is recommended. Less is a warning.
const (
	wantDisk   = 10 * quantity.GB
	wantMemory = 8 * quantity.GB
	wantCores  = 4
)

// Checker runs the set-up checks.
type Checker struct {
	Open    engine.Opener
	Loader  *boot.Loader
	Images  *image.Manager
	DataDir string

	probing sync.Mutex // probes share one image
}

// Run checks the engine at endpoint and the machine under it.
func (c *Checker) Run(ctx context.Context, endpoint string) []api.Check {
	engineCheck := api.Check{ID: "engine", Title: "Podman", Status: api.OK}
	limitsCheck := api.Check{ID: "limits", Title: "Caps", Status: api.Warn, Detail: "Not checked.", Fix: "Mend Podman first."}
	imageCheck := api.Check{ID: "image", Title: "Sandbox image", Status: api.Warn, Detail: "Not checked.", Fix: "Mend Podman first."}
	info := c.computer(ctx)

	eng, err := c.Open(ctx, endpoint)
	if err == nil {
		var described engine.Info
		if described, err = eng.Info(ctx); err == nil {
			if described.FreeDisk <= 0 || described.FreeDisk > info.FreeDisk {
				described.FreeDisk = info.FreeDisk
			}
			info, imageCheck = described, c.image(ctx, eng, imageCheck)
			limitsCheck, err = c.probe(ctx, eng, info, limitsCheck)
		}
	}
	if err != nil {
		failure := api.AsError(err)
		engineCheck.Status, engineCheck.Detail, engineCheck.Fix = api.Fail, failure.Message, failure.Next
	} else {
		engineCheck.Detail = info.Version + map[bool]string{true: ", rootless", false: ", as root"}[info.Rootless]
	}
	return append(append([]api.Check{engineCheck}, machineChecks(info)...), limitsCheck, imageCheck)
}

// computer stands in for an engine that does not answer.
func (c *Checker) computer(ctx context.Context) engine.Info {
	info := engine.Info{CPUs: runtime.NumCPU()}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		info.Memory = int64(memory.Total)
	}
	if usage, err := disk.UsageWithContext(ctx, c.DataDir); err == nil {
		info.FreeDisk = int64(usage.Free)
	}
	return info
}

func machineChecks(info engine.Info) []api.Check {
	check := func(id, title string, enough bool, detail, fix string) api.Check {
		if enough {
			return api.Check{ID: id, Title: title, Status: api.OK, Detail: detail}
		}
		return api.Check{ID: id, Title: title, Status: api.Warn, Detail: detail, Fix: fix}
	}
	return []api.Check{
		check("disk", "Disk space", info.FreeDisk >= wantDisk,
			fmt.Sprintf("%s free, %s recommended", quantity.Size(info.FreeDisk), quantity.Size(wantDisk)), "Free some space: the image alone takes about 2 GB."),
		// Firmware and the kernel keep part of a machine's 8 GB.
		check("memory", "Memory", info.Memory >= wantMemory*9/10,
			fmt.Sprintf("%s, %s recommended", quantity.Size(info.Memory), quantity.Size(wantMemory)), "It works with less; run one sandbox at a time."),
		check("cpu", "Processors", info.CPUs >= wantCores,
			fmt.Sprintf("%d cores, %d recommended", info.CPUs, wantCores), "It works with fewer; builds will be slower."),
	}
}

func (c *Checker) image(ctx context.Context, eng engine.Images, check api.Check) api.Check {
	definition, err := agent.Find(agent.Default)
	if err == nil {
		_, _, err = c.Images.Ready(ctx, eng, definition)
	}
	if err != nil {
		check.Detail, check.Fix = api.AsError(err).Message, api.AsError(err).Next
		return check
	}
	check.Status, check.Detail, check.Fix = api.OK, "Prepared for "+definition.Title, ""
	return check
}

// probe really runs a container, from an empty image so that it needs no
// download, and reads its caps back.
func (c *Checker) probe(ctx context.Context, eng engine.Engine, info engine.Info, check api.Check) (api.Check, error) {
	c.probing.Lock()
	defer c.probing.Unlock()
	ctx = context.WithoutCancel(ctx)
	var rootfs bytes.Buffer
	archive := tar.NewWriter(&rootfs)
	for _, folder := range []string{"etc/", "run/", "home/"} {
		_ = archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: folder, Mode: 0o755}) // memory takes any write
	}
	_ = archive.Close()
	ref := c.Loader.ImageRef("probe")
	err := eng.Import(ctx, &rootfs, ref, c.Loader.Labels("image"))
	if err != nil {
		return check, diagnose(err)
	}
	defer eng.RemoveImage(ctx, ref) //nolint:errcheck // it is empty

	asked := link.Caps{CPUs: 1, Memory: 256 * quantity.MB, Pids: 256}
	var limits api.Limits
	err = c.Loader.WithThrowaway(ctx, eng, info.Arch, boot.Task{Image: ref, Caps: asked}, func(box boot.Throwaway) error {
		limits = boot.Judge(asked, box.Caps, info.Uncapped)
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
	fix := "Install what containers need: `sudo apt-get install runc catatonit uidmap fuse-overlayfs`."
	fix += " For an engine that you started, also try `runtime = \"runc\"` under `[engine]` in containers.conf."
	if os.Geteuid() > 0 {
		fix += " Your account also needs a range in /etc/subuid and /etc/subgid."
	}
	return failure.Then("%s", fix)
}
