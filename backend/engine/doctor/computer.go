package doctor

import (
	"context"
	"os"
	"os/user"
	"runtime"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/mem"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
)

// Computer is all that the checks learn from outside the engine, so that any system's can be made on any other.
type Computer struct {
	OS       string
	UID      int
	User     string
	Size     machine.Size
	Runner   command.Runner
	Getenv   func(name string) string
	ReadFile func(path string) ([]byte, error)
	VM       *machine.Manager
	// Native is true on Linux, where the VM is only for the endpoint engine.Machine. Linux then says what that needs.
	Native bool
	Linux  machine.Linux
	// Restart makes the Podman that Paddock starts read its settings anew.
	Restart func(ctx context.Context) error
}

// ThisComputer returns the Computer that Paddock runs on, without a VM.
func ThisComputer() Computer {
	c := Computer{
		OS: runtime.GOOS, UID: os.Geteuid(), User: strconv.Itoa(os.Geteuid()), Size: machine.Size{CPUs: runtime.NumCPU()},
		Runner: command.System{}, Getenv: os.Getenv, ReadFile: os.ReadFile, Restart: func(context.Context) error { return nil },
		Linux: machine.ThisLinux(),
	}
	if account, err := user.Current(); err == nil {
		c.User = account.Username
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		c.Size.Memory = int64(memory.Total)
	}
	return c
}

// read is empty for a file that is missing.
func (c Computer) read(path string) string {
	content, _ := c.ReadFile(path)
	return string(content)
}

// outcome is what came of trying an engine.
type outcome struct {
	// own is true for the Podman that Paddock finds or starts itself. No other is fixed.
	own bool
	// failure is why it does not answer, or cannot run a container.
	failure *api.Error
	info    engine.Info
	// setup is nil if the engine does not tell it.
	setup *engine.Setup
	// caps and image are the checks that need a working engine.
	caps, image api.Check
	// folders is nil unless something fails in a shared folder.
	folders *api.Check
}

// finding is a check, with its remedy as the service runs it.
type finding struct {
	api.Check
	remedy *remedy
}

func found(id, title string, status api.CheckStatus, detail, fix string) *finding {
	return &finding{Check: api.Check{ID: id, Title: title, Status: status, Detail: detail, Fix: fix}}
}

// examine gives the six checks that there always are, and then those that have something to say.
func (c Computer) examine(ctx context.Context, s outcome) []*finding {
	mode := map[bool]string{true: ", rootless", false: ", as root"}[s.info.Rootless]
	engineCheck := found("engine", s.info.Name, api.OK, s.info.Version+mode, "")
	if s.failure != nil {
		engineCheck.Status, engineCheck.Detail, engineCheck.Fix = api.Fail, s.failure.Message, s.failure.Next
	}
	caps := &finding{Check: s.caps}
	var more []*finding
	switch {
	case s.info.Apart: // its nodes are the administrator's
		engineCheck.Detail = strings.TrimSuffix(engineCheck.Detail, mode)
		return []*finding{engineCheck, caps, {Check: s.image}}
	case s.own && c.VM != nil && (!c.Native || s.info.Endpoint == engine.Machine):
		more = c.examineMachine(ctx, s, engineCheck)
	case c.OS == "linux" && !s.info.InVM:
		more = []*finding{c.subordinateIDs(s), c.runtime(s), c.storage(s), c.selinux(s)}
		c.diagnoseEngine(ctx, s, engineCheck, more)
		c.delegation(s, caps)
	}
	findings := append(append([]*finding{engineCheck}, sizeChecks(s.info)...), caps, &finding{Check: s.image})
	if s.folders != nil {
		more = append(more, &finding{Check: *s.folders})
	}
	for _, extra := range more {
		if extra != nil {
			findings = append(findings, extra)
		}
	}
	return findings
}
