package hooks

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	maxTurnLabel = 1000
	// Below the hook's timeout in the agents' settings.
	turnTimeout = 9 * time.Minute
	// The report of an end protects nothing, and so does not wait long for a service.
	toolTimeout = 2 * time.Second
	// asksUser is a moment that only the guest hears of.
	asksUser link.TurnEvent = "question"
)

const noCheckpoint = "Paddock took no checkpoint. "

// turnEvents has each agent's words for the moments of a turn.
var turnEvents = map[string]link.TurnEvent{
	"UserPromptSubmit": link.TurnStarts, "BeforeAgent": link.TurnStarts,
	"PreToolUse": link.ToolStarts, "BeforeTool": link.ToolStarts,
	"PostToolUse": link.ToolEnds, "PostToolUseFailure": link.ToolEnds, "AfterTool": link.ToolEnds,
	"PermissionRequest": asksUser, "Notification": asksUser,
	"Stop": link.TurnEnds, "StopFailure": link.TurnEnds, "Interrupt": link.TurnEnds, "AfterAgent": link.TurnEnds,
}

// turnReport is what the hook tells the guest, of which only the Turn goes on to the service.
type turnReport struct {
	link.Turn
	Terminal   string `json:"terminal"` // where the agent writes
	Transcript string `json:"transcript"`

	Conversation string           `json:"conversation"`
	Text         string           `json:"text"`    // for the log
	Outcome      api.AgentOutcome `json:"outcome"` // with TurnEnds
}

// outcomes say how a turn has ended, by the name of its last event.
var outcomes = map[string]api.AgentOutcome{"StopFailure": api.AgentFailed, "Interrupt": api.AgentInterrupted}

// report returns once the checkpoint is taken. A tool does not start without one; any other failure is only shown to the person.
func (e *hookEvent) report(err error) reply {
	if err == nil {
		err = sendReport(*e)
	}
	switch {
	case err == nil:
		return nil
	case turnEvents[e.Event] == link.ToolStarts:
		return e.denial("Paddock could take no checkpoint, so this was not approved and did not run. " + err.Error())
	}
	return reply{"systemMessage": noCheckpoint + err.Error()}
}

func sendReport(hook hookEvent) error {
	event, known := turnEvents[hook.Event]
	if !known {
		return fmt.Errorf("no hook is for the event %.40q", hook.Event)
	}
	if aside := hook.Subagent != "" || string(hook.Transcript) == "null"; aside && (event == link.TurnStarts || event == link.TurnEnds) {
		return nil
	}
	label := hook.Prompt + hook.Tool
	label = label[:min(len(label), maxTurnLabel)]
	report := turnReport{Turn: link.Turn{Event: event, Label: label, Call: hook.id(), Agent: agentProcess()}}
	if event == link.ToolStarts {
		report.Input = fmt.Sprintf("%.4096v %.4096v %.16384v", hook.Input["file_path"], hook.Input["filePath"], hook.Input["command"])
	}
	report.Text, report.Outcome = hook.text(event), outcomes[hook.Event]
	report.Cut = report.Outcome == api.AgentInterrupted
	report.Conversation = head(firstText(hook.Conversation), link.MaxCallID)
	report.Terminal, _ = os.Readlink(fmt.Sprintf("/proc/%d/fd/1", report.Agent))
	_ = json.Unmarshal(hook.Transcript, &report.Transcript) // not every agent has one
	return askGuest(turnTimeout, link.OpTurn, report, nil)
}
