package notice

import (
	"paddock/backend/api"
	"paddock/backend/client"
)

// Turn is the title for what a sandbox's agent needs the person for, or empty. It quotes nothing of the agent's.
// A turn that the person has interrupted, or whose sandbox they have stopped, is no news.
func Turn(sandbox api.Sandbox, approvals []api.Approval) string {
	switch status := sandbox.AgentStatus; {
	case !client.NeedsPerson(sandbox, approvals) || status.Outcome == api.AgentInterrupted:
		return ""
	case sandbox.State == api.Stopped && (sandbox.StopNote == "" || status.Outcome != api.AgentFailed):
		return ""
	case status.State == api.AgentWaiting:
		return sandbox.Name + ": the agent is waiting for you"
	case status.Outcome == api.AgentFailed:
		return sandbox.Name + ": the agent has failed"
	}
	return sandbox.Name + ": the agent has finished"
}
