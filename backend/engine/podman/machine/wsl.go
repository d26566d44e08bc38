package machine

import (
	"context"
	"strings"

	"paddock/backend/engine/command"
)

// InstallWSL installs WSL and turns on the features of Windows that it needs.
var InstallWSL = command.New("wsl", "--install", "--no-distribution")

// WSLProblem is what keeps WSL from running a machine.
type WSLProblem struct {
	Detail string
	// Fix is the command that fixes it, if one can.
	Fix command.Command
}

// wslComplaints are words of `wsl --status`, which may succeed in spite of them. Podman looks for the same.
var wslComplaints = []struct {
	words string
	WSLProblem
}{
	{"Subsystem for Linux is not installed", WSLProblem{"WSL is not installed.", InstallWSL}},
	{"kernel file is not found", WSLProblem{"WSL has no kernel.", command.New("wsl", "--update")}},
	{"Virtual Machine Platform", WSLProblem{
		"The Virtual Machine Platform of Windows is off, or virtualisation is off in the computer's firmware.", InstallWSL,
	}},
}

// CheckWSL returns nil if WSL 2 can run.
func CheckWSL(ctx context.Context, runner command.Runner) *WSLProblem {
	if !runner.Has("wsl") {
		return &WSLProblem{Detail: "This Windows is too old for WSL 2."}
	}
	output, err := runner.Output(ctx, command.New("wsl", "--status"))
	if err != nil {
		output += err.Error()
	}
	for _, complaint := range wslComplaints {
		if strings.Contains(output, complaint.words) {
			return &complaint.WSLProblem
		}
	}
	if err != nil { // it complains in the language of Windows
		return &WSLProblem{"WSL is not installed, or does not work.", InstallWSL}
	}
	return nil
}
