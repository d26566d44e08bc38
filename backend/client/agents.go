package client

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"paddock/backend/api"
)

// Agents lists the terminal agents, and which of them an engine has installed.
func (c *Client) Agents(ctx context.Context, endpoint string) (api.AgentCatalog, error) {
	return call[api.AgentCatalog](ctx, c, http.MethodGet, local+"/agents?endpoint="+url.QueryEscape(endpoint), nil)
}

// InstallAgent installs or updates an agent, and returns when that is done. Watch shows its job meanwhile.
func (c *Client) InstallAgent(ctx context.Context, id string, request api.InstallAgent) (api.InstalledAgent, error) {
	return call[api.InstalledAgent](ctx, c, http.MethodPost, local+"/agents/"+segment(id)+"/install", request)
}

// Doing says what a sandbox's agent is doing, or how its last turn ended. It is empty if it has had none.
func Doing(sandbox api.Sandbox) string {
	switch status := sandbox.AgentStatus; {
	case status == nil || status.Busy() && sandbox.State == api.Paused:
		return ""
	case status.State == api.AgentWaiting:
		return "waiting for you"
	case status.Unfinished():
		return string(status.Outcome)
	default:
		return string(status.State)
	}
}

// NeedsPerson says whether a sandbox's agent has finished, or asks something for which there is no card.
func NeedsPerson(sandbox api.Sandbox, approvals []api.Approval) bool {
	status := sandbox.AgentStatus
	return status != nil && (status.State == api.AgentFinished ||
		status.State == api.AgentWaiting && !slices.ContainsFunc(approvals, func(card api.Approval) bool { return card.Sandbox == sandbox.Name }))
}
