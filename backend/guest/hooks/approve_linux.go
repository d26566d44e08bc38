package hooks

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"time"

	"paddock/backend/guest/internal/unixsock"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

// The agents' hook timeout is set to 24 hours. The hook denies before that.
const hookTimeout = 23 * time.Hour

const notApproved = "Paddock could not get this command approved, so it did not run. "

// hookEvent is what the agents give their hooks. They name their events differently, but not these fields.
type hookEvent struct {
	Event    string `json:"hook_event_name"`
	Cwd      string `json:"cwd"`
	Prompt   string `json:"prompt"`
	Tool     string `json:"tool_name"`
	Call     string `json:"tool_use_id"`
	Subagent string `json:"agent_id"`
	// Transcript is a path, or null in a conversation that the agent has on the side.
	Transcript json.RawMessage `json:"transcript_path"`
	// A map, since a struct would let the model's "Command" stand in for "command".
	Input map[string]any `json:"tool_input"`
	story
}

// id tells one use of a tool from those beside it. An agent that numbers none has them told apart by what they do.
func (e *hookEvent) id() string {
	if e.Call != "" {
		return e.Call[:min(len(e.Call), link.MaxCallID)]
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, e.Tool, e.Input["command"], e.Input["file_path"])))
}

// approve returns a denial or, to allow, nothing. Whatever goes wrong is a denial. It
// takes nothing from its environment, which the agent's settings can change.
func (e *hookEvent) approve(err error) reply {
	var ruling link.Ruling
	if err == nil {
		ruling, err = askGate(*e)
	}
	switch {
	case err != nil:
		return e.denial(notApproved + err.Error())
	case !ruling.Allow:
		return e.denial(ruling.Reason)
	}
	return nil
}

func (e *hookEvent) denial(reason string) reply {
	if e.Event == "PreToolUse" {
		return block(e.Event, reason)
	}
	return reply{"decision": "block", "reason": reason} // every agent knows this older form
}

func askGate(event hookEvent) (ruling link.Ruling, err error) {
	command, given := event.Input["command"].(string)
	if !given {
		return link.Ruling{Allow: true}, nil // this tool runs no command
	}
	request := link.Gate{Command: command, Cwd: event.Cwd, Call: event.id()}
	if folder, _ := event.Input["dir_path"].(string); path.IsAbs(folder) { // Gemini CLI's
		request.Cwd = folder
	} else if folder != "" {
		request.Cwd = path.Join(event.Cwd, folder)
	}
	if event.Subagent == "" {
		request.Agent = agentProcess()
	}
	return ruling, askGuest(hookTimeout, link.OpGate, request, &ruling)
}

func askGuest(timeout time.Duration, op link.Op, args, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return unixsock.Call(ctx, gateSocket, op, args, result)
}

// agentProcess is the process that started this hook, perhaps through a shell.
func agentProcess() int {
	pid := os.Getppid()
	for {
		line, _ := os.ReadFile(process.Dir(pid) + "/cmdline")
		stat := process.ReadStat(process.Dir(pid))
		if !stat.Alive() || stat.Parent <= 1 || !bytes.Contains(line, []byte("c\x00"+link.BootDir+"/")) {
			return pid
		}
		pid = stat.Parent
	}
}
