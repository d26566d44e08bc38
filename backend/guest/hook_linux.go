package guest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

// The agents' hook timeout is set to 24 hours. The hook denies before that.
const hookPatience = 23 * time.Hour

// Hook is an agent's PreToolUse hook: it reads the event from in, and writes
// a denial to out or, to allow, nothing. Whatever goes wrong is a denial. It
// takes nothing from its environment, which the agent's settings can change.
func Hook(in io.Reader, out io.Writer) error {
	ruling, err := askGate(in)
	if err != nil {
		ruling = link.Ruling{Reason: "Paddock could not get this command approved, so it did not run. " + err.Error()}
	}
	if ruling.Allow {
		return nil
	}
	return json.NewEncoder(out).Encode(map[string]any{"hookSpecificOutput": map[string]string{
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": ruling.Reason,
	}})
}

func askGate(in io.Reader) (link.Ruling, error) {
	var event struct {
		Cwd string `json:"cwd"`
		// A map, since a struct would let the model's "Command" stand in for "command".
		Input map[string]any `json:"tool_input"`
	}
	if err := json.NewDecoder(io.LimitReader(in, link.MaxToolFrame)).Decode(&event); err != nil {
		return link.Ruling{}, err
	}
	command, given := event.Input["command"].(string)
	if !given {
		return link.Ruling{Allow: true}, nil // this tool runs no command
	}
	conn, err := net.Dial("unix", gateSocket)
	if err != nil {
		return link.Ruling{}, err
	}
	stream := link.NewStream(conn)
	defer stream.Close()
	if err := stream.Request(link.OpGate, link.Gate{Command: command, Cwd: event.Cwd}); err != nil {
		return link.Ruling{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), hookPatience)
	defer cancel()
	var ruling link.Ruling
	err = stream.Await(ctx, &ruling, nil)
	return ruling, err
}

// forwardGate serves the agents' hooks.
func (g *guest) forwardGate(hook *link.Stream, request link.Request) error {
	if request.Op == link.OpTurn {
		return g.forwardTurn(hook, request)
	}
	var ruling link.Ruling
	if err := g.forward(hook.UntilPeerLeaves(context.Background()), servicePatience, link.OpGate, request.Args, &ruling); err != nil {
		return err
	}
	return hook.Reply(ruling)
}

// forward puts a hook's request to the service, and again to the next one if that one dies.
func (g *guest) forward(ctx context.Context, patience time.Duration, op link.Op, args, result any) error {
	for range 10 {
		stream, err := g.ask(ctx, patience, op, args)
		if err != nil {
			break
		}
		err = stream.Await(ctx, result, nil)
		stream.Close()
		if !errors.Is(err, link.ErrBroken) {
			return err
		}
	}
	return api.Errorf(api.CodeUnavailable, "Paddock's service is not running.").Then("Ask the user to open Paddock.")
}
