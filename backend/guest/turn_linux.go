package guest

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"time"

	"paddock/backend/link"
)

const (
	maxTurnLabel = 1000
	// Below the hook's timeout in the agents' settings.
	turnPatience = 9 * time.Minute
	// A turn has many tools, and must not crawl while there is no service.
	toolPatience = 2 * time.Second
)

var turnEvents = map[string]link.TurnEvent{
	"UserPromptSubmit": link.TurnStarts, "PreToolUse": link.ToolStarts, "PostToolUse": link.ToolEnds, "PostToolUseFailure": link.ToolEnds, "Stop": link.TurnEnds,
}

// Turn is an agent's hook for the start and the end of a turn and of its tools. It returns
// once the checkpoint is taken. A failure is shown to the person, and does not stop the agent.
func Turn(in io.Reader) error {
	if err := reportTurn(in); err != nil {
		return json.NewEncoder(os.Stdout).Encode(map[string]string{"systemMessage": "Paddock took no checkpoint, so this may not be undoable. " + err.Error()})
	}
	return nil
}

func reportTurn(in io.Reader) error {
	var hook struct {
		Event  string `json:"hook_event_name"`
		Prompt string `json:"prompt"`
		Tool   string `json:"tool_name"`
	}
	if err := json.NewDecoder(io.LimitReader(in, link.MaxToolFrame)).Decode(&hook); err != nil {
		return err
	}
	conn, err := net.Dial("unix", gateSocket)
	if err != nil {
		return err
	}
	stream := link.NewStream(conn)
	defer stream.Close()
	label := hook.Prompt + hook.Tool
	if err := stream.Request(link.OpTurn, link.Turn{Event: turnEvents[hook.Event], Label: label[:min(len(label), maxTurnLabel)]}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), turnPatience)
	defer cancel()
	return stream.Await(ctx, nil, nil)
}

func (g *guest) forwardTurn(hook *link.Stream, request link.Request) error {
	var turn link.Turn
	if err := json.Unmarshal(request.Args, &turn); err != nil {
		return err
	}
	patience := servicePatience
	if turn.Event != link.TurnStarts {
		patience = toolPatience
	}
	if err := g.forward(hook, patience, link.OpTurn, turn, nil); err != nil {
		return err
	}
	return hook.Reply(nil)
}
