package link

import (
	"context"

	"paddock/backend/api"
)

// CallTool calls one of the six tools. live, which may be nil, gets a command's output as it comes.
func (s *Session) CallTool(ctx context.Context, call ToolCall, args any, live func([]byte)) (reply ToolReply, err error) {
	stream, err := s.Open(OpTool, call)
	if err != nil {
		return reply, err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	stream.Limit = MaxToolFrame
	if err = stream.SendJSON(api.ChannelStdin, args); err == nil {
		err = stream.Await(ctx, &reply, live)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return reply, err
}
