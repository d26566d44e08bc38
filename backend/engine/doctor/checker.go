// Package doctor checks whether this computer can run sandboxes, and fixes what it can.
package doctor

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/internal/progress"
	"paddock/backend/text/quantity"
)

// What is recommended. Less is a warning.
const (
	wantDisk   = 10 * quantity.GB
	wantMemory = 8 * quantity.GB
	wantCores  = 4
)

// Checker runs the set-up checks and their remedies.
type Checker struct {
	Open    engine.Opener
	Loader  *launch.Loader
	Images  *image.Manager
	DataDir string
	// Computer is ThisComputer if it is nil.
	Computer *Computer
	// DefaultEngine is the engine that the empty endpoint stands for. Without it, that is Podman.
	DefaultEngine func(context.Context) string
	// Logs are the files whose ends a report shows.
	Logs []string
	// Changed is called when a remedy has news.
	Changed func()

	probing  sync.Mutex // probes share one image
	applying sync.Mutex // lets one remedy start at a time
	job      atomic.Pointer[progress.Job]
}

func (c *Checker) computer() Computer {
	if c.Computer == nil {
		return ThisComputer()
	}
	return *c.Computer
}

// Run checks the engine at endpoint and the machine under it.
func (c *Checker) Run(ctx context.Context, endpoint string) (checks []api.Check) {
	for _, f := range c.examine(ctx, endpoint) {
		checks = append(checks, f.Check)
	}
	return checks
}

func (c *Checker) examine(ctx context.Context, endpoint string) []*finding {
	computer := c.computer()
	findings := computer.examine(ctx, c.try(ctx, endpoint))
	for _, f := range findings {
		if f.remedy != nil {
			f.Remedy = computer.offer(ctx, f.remedy)
		}
	}
	return findings
}

// try goes as far as it can towards a running container.
func (c *Checker) try(ctx context.Context, endpoint string) outcome {
	size, wished := c.computer().Size, endpoint
	if engine.IsDefault(endpoint) {
		endpoint = engine.Podman
		if c.DefaultEngine != nil {
			endpoint = c.DefaultEngine(ctx)
		}
	}
	s := outcome{
		own: isOwn(endpoint),
		// Until an engine tells its own.
		info:  engine.Info{Endpoint: endpoint, Name: api.Engine(engine.Kind(endpoint)).Title(), CPUs: size.CPUs, Memory: size.Memory},
		caps:  api.Check{ID: "limits", Title: "Caps", Status: api.Warn, Detail: "Not checked.", Fix: "Fix the engine first."},
		image: api.Check{ID: "image", Title: "Sandbox image", Status: api.Warn, Detail: "Not checked.", Fix: "Fix the engine first."},
	}
	if usage, err := disk.UsageWithContext(ctx, c.DataDir); err == nil {
		s.info.FreeDisk = int64(usage.Free)
	}
	eng, err := c.Open(ctx, wished)
	var info engine.Info
	if err == nil {
		info, err = eng.Info(ctx)
	}
	if err != nil {
		s.failure = api.AsError(err)
		return s
	}
	if info.FreeDisk <= 0 || info.FreeDisk > s.info.FreeDisk {
		info.FreeDisk = s.info.FreeDisk
	}
	s.info, s.own = info, isOwn(info.Endpoint)
	if info.Apart {
		c.probeApart(ctx, eng, &s)
		return s
	}
	prepared := c.checkImage(ctx, eng, &s.image)
	if prepared != "" && copiesImages(ctx, eng) {
		prepared = ""
	}
	// Another check's probe would be counted among what the engine holds.
	c.probing.Lock()
	defer c.probing.Unlock()
	if err := c.probe(ctx, eng, prepared, &s); err != nil {
		s.failure = api.AsError(err)
	}
	if inspector, ok := eng.(engine.Inspector); ok {
		if setup, err := inspector.Setup(ctx); err == nil {
			s.setup = &setup
		}
	}
	return s
}

// copiesImages is true of the vfs driver, with which a container of the prepared image would take minutes. It has a check of its own.
func copiesImages(ctx context.Context, eng engine.Engine) bool {
	inspector, ok := eng.(engine.Inspector)
	if !ok {
		return false
	}
	setup, err := inspector.Setup(ctx)
	return err == nil && setup.Driver == "vfs"
}

func isOwn(endpoint string) bool { return endpoint == engine.Podman || endpoint == engine.Machine }

func sizeChecks(info engine.Info) []*finding {
	check := func(id, title string, enough bool, detail, fix string) *finding {
		if enough {
			return found(id, title, api.OK, detail, "")
		}
		return found(id, title, api.Warn, detail, fix)
	}
	return []*finding{
		check("disk", "Disk space", info.FreeDisk >= wantDisk,
			fmt.Sprintf("%s free, %s recommended", quantity.Size(info.FreeDisk), quantity.Size(wantDisk)),
			"Free some space: the image alone takes about 2 GB."),
		// Firmware and the kernel keep part of a machine's 8 GB.
		check("memory", "Memory", info.Memory >= wantMemory*9/10,
			fmt.Sprintf("%s, %s recommended", quantity.Size(info.Memory), quantity.Size(wantMemory)),
			"It works with less; run one sandbox at a time."),
		check("cpu", "Processors", info.CPUs >= wantCores,
			fmt.Sprintf("%d cores, %d recommended", info.CPUs, wantCores), "It works with fewer; builds will be slower."),
	}
}

// checkImage returns the id of the prepared image, or "".
func (c *Checker) checkImage(ctx context.Context, eng engine.Images, check *api.Check) (id string) {
	definition, err := agent.Find(agent.Default)
	if err == nil {
		_, id, err = c.Images.Ready(ctx, eng, definition)
	}
	if err != nil {
		check.Detail, check.Fix = api.AsError(err).Message, api.AsError(err).Next
		return ""
	}
	check.Status, check.Detail, check.Fix = api.OK, "Prepared for "+definition.Title, ""
	return id
}
