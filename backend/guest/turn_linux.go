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

// turnReport is what the hook tells the guest, of which only the Turn goes on to the service.
type turnReport struct {
	link.Turn
	Transcript string `json:"transcript"`
	Call       string `json:"call"`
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
		Event      string `json:"hook_event_name"`
		Prompt     string `json:"prompt"`
		Tool       string `json:"tool_name"`
		Call       string `json:"tool_use_id"`
		Transcript string `json:"transcript_path"`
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
	turn := link.Turn{Event: turnEvents[hook.Event], Label: label[:min(len(label), maxTurnLabel)]}
	if err := stream.Request(link.OpTurn, turnReport{turn, hook.Transcript, hook.Call}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), turnPatience)
	defer cancel()
	return stream.Await(ctx, nil, nil)
}

func (g *guest) forwardTurn(hook *link.Stream, request link.Request) error {
	var turn turnReport
	if err := json.Unmarshal(request.Args, &turn); err != nil {
		return err
	}
	patience := servicePatience
	if turn.Event != link.TurnStarts {
		patience = toolPatience
	}
	// Each event ends the watch for the tool before it.
	watching, cancel := context.WithCancel(context.Background())
	if earlier := g.toolWatch.Swap(&cancel); earlier != nil {
		(*earlier)()
	}
	var written int64
	if info, err := os.Stat(turn.Transcript); err == nil {
		written = info.Size()
	}
	if err := g.forward(hook.UntilPeerLeaves(context.Background()), patience, link.OpTurn, turn.Turn, nil); err != nil {
		return err
	}
	if turn.Event == link.ToolStarts && turn.Call != "" {
		go func() {
			if awaitResult(watching, turn.Transcript, written, turn.Call) {
				// If it is lost, undo says that the turn had no end.
				_ = g.forward(watching, toolPatience, link.OpTurn, link.Turn{Event: link.ToolEnds, Label: turn.Label}, nil)
			}
		}()
	}
	return hook.Reply(nil)
}
