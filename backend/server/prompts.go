package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/agents"
	"paddock/backend/sandbox/prompts"
)

const agentPath = inSandbox + "/agent"

func (s *Server) routePrompts() {
	handle(s, "tellAgent", "POST "+agentPath+"/prompts",
		on(s, func(ctx context.Context, f *prompts.Feature, in *namedWith[api.Tell]) (api.Sandbox, error) {
			return f.Tell(ctx, in.Body.Text)
		}))
	handle(s, "clearPrompts", "DELETE "+agentPath+"/prompts",
		on(s, func(ctx context.Context, f *prompts.Feature, _ *named) (api.Sandbox, error) { return f.Clear(ctx) }))
	handle(s, "retryAgent", "POST "+agentPath+"/retry",
		on(s, func(ctx context.Context, f *prompts.Feature, _ *named) (api.Sandbox, error) { return f.Retry(ctx) }))
	handle(s, "startAgent", "POST "+agentPath+"/start",
		on(s, func(ctx context.Context, f *prompts.Feature, in *namedWith[api.StartAgent]) (api.Sandbox, error) {
			return f.StartAgent(ctx, in.Body.Args)
		}))
	type page struct {
		Name  string `path:"name"`
		After int64  `query:"after" minimum:"0" doc:"The seq of the last entry that the client has. An empty page says that it has all."`
	}
	handle(s, "getAgentLog", "GET "+agentPath+"/log",
		on(s, func(_ context.Context, f *agents.Feature, in *page) ([]api.AgentLogEntry, error) {
			return f.Log(in.After)
		}))
}
