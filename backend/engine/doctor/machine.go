package preflight

import (
	"context"
	"errors"
	"fmt"
	"io"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/text/quantity"
)

// examineMachine offers one step at a time on macOS and Windows: Podman, WSL, a machine, its start, its size.
func (c Computer) examineMachine(ctx context.Context, s situation, engineCheck *finding) []*finding {
	machine, err := c.VM.Find(ctx)
	if err == nil && machine.Running {
		return []*finding{c.machineSize(machine)}
	}
	if s.failure == nil {
		return nil
	}
	if errors.Is(err, vm.ErrNoPodman) {
		c.offerPodman(engineCheck)
		return nil
	}
	if wsl := c.wsl(ctx, machine); wsl != nil {
		engineCheck.Fix = fmt.Sprintf("See %q below.", wsl.Title)
		return []*finding{wsl}
	}
	switch size := vm.SizeFor(c.Size); {
	case errors.Is(err, vm.ErrMissing):
		create := step{title: "Download and create the machine", commands: []command.Command{vm.CreateCommand(size)}}
		engineCheck.Fix = fmt.Sprintf("Create one with %s. That downloads about 1 GB.", describeSize(size))
		engineCheck.remedy = &remedy{id: "create-machine", title: "Create the machine", steps: []step{create, c.startMachine(vm.Default)}}
	case err == nil:
		engineCheck.Fix = "Start it. Starting a sandbox does that too."
		engineCheck.remedy = &remedy{id: "start-machine", title: "Start the machine", steps: []step{c.startMachine(machine)}}
	}
	return nil
}

func (c Computer) startMachine(machine vm.Machine) step {
	return step{title: "Start the machine", commands: []command.Command{machine.StartCommand()}, do: c.VM.Start}
}

func describeSize(size vm.Size) string {
	return fmt.Sprintf("%d cores and %s", size.CPUs, quantity.Size(size.Memory))
}

func (c Computer) wsl(ctx context.Context, machine vm.Machine) *finding {
	if c.OS != "windows" || machine.Provider == "hyperv" || c.Getenv("CONTAINERS_MACHINE_PROVIDER") == "hyperv" {
		return nil
	}
	problem := vm.CheckWSL(ctx, c.Runner)
	if problem == nil {
		return nil
	}
	check := found("wsl", "WSL", api.Fail, problem.Detail, "Update Windows to version 2004 of Windows 10, or later.")
	if problem.Cure.Args != nil {
		check.Fix = "The Podman machine runs in it. If this stays after a restart, turn virtualisation on in the computer's firmware."
		check.remedy = &remedy{
			id: "install-wsl", title: "Install WSL", steps: []step{{title: "Install WSL", commands: []command.Command{problem.Cure}}},
			caution: "Windows asks for an administrator's consent. Restart the computer afterwards, and open Paddock again.",
		}
	}
	return check
}

func (c Computer) machineSize(machine vm.Machine) *finding {
	has, wanted := vm.Size{CPUs: machine.CPUs, Memory: machine.Memory}, vm.SizeFor(c.Size)
	check := found("machine", "Podman machine", api.OK, machine.Name+", with "+describeSize(has), "")
	if !machine.Resizable() {
		check.Detail = machine.Name + ", in WSL, whose .wslconfig sets its size"
		return check
	}
	// A size that the person chose is left alone once it is enough.
	if has.Memory >= min(wanted.Memory, wantMemory) && has.CPUs >= min(wanted.CPUs, wantCores) {
		return check
	}
	wanted = vm.Size{CPUs: max(wanted.CPUs, has.CPUs), Memory: max(wanted.Memory, has.Memory)}
	check.Status, check.Fix = api.Warn, "All sandboxes together get no more than that. Give it "+describeSize(wanted)+"."
	check.remedy = &remedy{id: "resize-machine", title: "Resize the machine", caution: "This stops every container in the machine, sandboxes included. Their files are kept.", steps: []step{{
		title: "Resize the machine", commands: []command.Command{machine.StopCommand(), machine.ResizeCommand(wanted), machine.StartCommand()},
		do: func(ctx context.Context, log io.Writer) error { return c.VM.Resize(ctx, wanted, log) },
	}}}
	return check
}
