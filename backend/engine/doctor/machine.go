package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/text/quantity"
)

// examineMachine offers one step at a time: Podman, WSL or QEMU, a machine, its start, its size.
func (c Computer) examineMachine(ctx context.Context, s outcome, engineCheck *finding) []*finding {
	current, err := c.VM.Find(ctx)
	if err == nil && current.Running {
		c.diagnoseMounts(ctx, s, engineCheck)
		return []*finding{c.machineSize(current)}
	}
	if s.failure == nil {
		return nil
	}
	if errors.Is(err, machine.ErrNoPodman) {
		c.offerPodman(ctx, engineCheck)
		return nil
	}
	lacking := c.wsl(ctx, current)
	if c.Native && err != nil {
		lacking = c.qemu(ctx)
	}
	if lacking != nil {
		engineCheck.Fix = fmt.Sprintf("See %q below.", lacking.Title)
		return []*finding{lacking}
	}
	switch size := machine.SizeFor(c.Size); {
	case errors.Is(err, machine.ErrMissing):
		planned, init := c.VM.Plan(ctx, size)
		create := step{title: "Download and create the machine", commands: []command.Command{init}}
		engineCheck.Fix = fmt.Sprintf("Create one with %s. That downloads about 1 GB.", describeSize(size))
		engineCheck.remedy = &remedy{id: "create-machine", title: "Create the machine", steps: []step{create, c.startMachine(planned)}}
	case err == nil:
		engineCheck.Fix = "Start it. Starting a sandbox does that too."
		engineCheck.remedy = &remedy{id: "start-machine", title: "Start the machine", steps: []step{c.startMachine(current)}}
	}
	return nil
}

// diagnoseMounts knows that Podman 6 on Linux leaves it to the machine to mount folders, which an older machine does not do.
func (c Computer) diagnoseMounts(ctx context.Context, s outcome, engineCheck *finding) {
	if c.OS == "linux" && s.failure != nil && strings.Contains(s.failure.Message, "no such file or directory") &&
		!machine.PodmanVersion(ctx, c.Runner).Before(6, 0) {
		engineCheck.Fix = "Under Podman 6, a machine that an older Podman made sees none of your folders. " +
			"Remove it with `podman machine rm`, which deletes its sandboxes' homes and its images, and check again."
	}
}

func (c Computer) qemu(ctx context.Context) *finding {
	lacks := c.Linux.Lacks(ctx)
	if len(lacks) == 0 {
		return nil
	}
	return found("qemu", "Virtualisation", api.Fail, "A Podman machine needs: "+strings.Join(lacks, "; ")+".",
		"Provide that and check again, or use Podman without a machine.")
}

func (c Computer) startMachine(current machine.Machine) step {
	return step{title: "Start the machine", commands: []command.Command{current.StartCommand()}, do: c.VM.Start}
}

func describeSize(size machine.Size) string {
	return fmt.Sprintf("%d cores and %s", size.CPUs, quantity.Size(size.Memory))
}

func (c Computer) wsl(ctx context.Context, current machine.Machine) *finding {
	if c.OS != "windows" || current.Provider == "hyperv" || c.Getenv("CONTAINERS_MACHINE_PROVIDER") == "hyperv" {
		return nil
	}
	problem := machine.CheckWSL(ctx, c.Runner)
	if problem == nil {
		return nil
	}
	check := found("wsl", "WSL", api.Fail, problem.Detail, "Update Windows to version 2004 of Windows 10, or later.")
	if problem.Fix.Args != nil {
		check.Fix = "The Podman machine runs in it. If this stays after a restart, turn virtualisation on in the computer's firmware."
		check.remedy = &remedy{
			id: "install-wsl", title: "Install WSL", steps: []step{{title: "Install WSL", commands: []command.Command{problem.Fix}}},
			caution: "Windows asks for an administrator's consent. Restart the computer afterwards, and open Paddock again.",
		}
	}
	return check
}

func (c Computer) machineSize(current machine.Machine) *finding {
	has, wanted := machine.Size{CPUs: current.CPUs, Memory: current.Memory}, machine.SizeFor(c.Size)
	check := found("machine", "Podman machine", api.OK, current.Name+", with "+describeSize(has), "")
	if !current.Resizable() {
		check.Detail = current.Name + ", in WSL, whose .wslconfig sets its size"
		return check
	}
	// A size that the person chose is left alone once it is enough.
	if has.Memory >= min(wanted.Memory, wantMemory) && has.CPUs >= min(wanted.CPUs, wantCores) {
		return check
	}
	wanted = machine.Size{CPUs: max(wanted.CPUs, has.CPUs), Memory: max(wanted.Memory, has.Memory)}
	check.Status, check.Fix = api.Warn, "All sandboxes together get no more than that. Give it "+describeSize(wanted)+"."
	const caution = "This stops every container in the machine, sandboxes included. Their files are kept."
	check.remedy = &remedy{id: "resize-machine", title: "Resize the machine", caution: caution, steps: []step{{
		title: "Resize the machine", commands: []command.Command{current.StopCommand(), current.ResizeCommand(wanted), current.StartCommand()},
		do: func(ctx context.Context, log io.Writer) error { return c.VM.Resize(ctx, wanted, log) },
	}}}
	return check
}
