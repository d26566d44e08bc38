package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/prompts"
)

const agentPath = inSandbox + "/agent"

func (s *Server) routePrompts() {
	handle(s, "tellAgent", "POST "+agentPath+"/prompts",
		on(s, func(ctx context.Context, f *prompts.Feature, in *namedWith[api.Tell]) (api.Sandbox, error) {
			return f.Tell(ctx, in.Body.Text)
		}))
}
