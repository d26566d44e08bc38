package model

import (
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"paddock/backend/api"
)

// claudeParams marks two places for the prompt cache: after the tools and instructions, and at the end.
func claudeParams(request Request) anthropic.MessageNewParams {
	cached := anthropic.NewCacheControlEphemeralParam()
	params := anthropic.MessageNewParams{System: []anthropic.TextBlockParam{{Text: request.System, CacheControl: cached}}}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema()),
		}})
	}
	var user []anthropic.ContentBlockParamUnion // gathered until the other side speaks
	ids := callIDs{}
	for _, message := range request.Messages {
		if message.User != "" {
			user = append(user, anthropic.NewTextBlock(message.User))
		}
		said, results := claudeBlocks(message.Parts, ids)
		if len(said) == 0 {
			continue
		}
		if len(user) > 0 {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(user...))
		}
		params.Messages, user = append(params.Messages, anthropic.NewAssistantMessage(said...)), results
	}
	if len(user) > 0 {
		*user[len(user)-1].GetCacheControl() = cached
		params.Messages = append(params.Messages, anthropic.NewUserMessage(user...))
	}
	return params
}

func claudeBlocks(parts []Part, ids callIDs) (said, results []anthropic.ContentBlockParamUnion) {
	spoken := 0 // a message cannot end in thinking
	for _, part := range parts {
		switch {
		case part.Kind == api.ItemCall:
			id := ids.unique(part.ID)
			said = append(said, anthropic.NewToolUseBlock(id, part.arguments(), plainName(part.Tool)))
			results = append(results, anthropic.NewToolResultBlock(id, part.Result, part.Failed))
			spoken = len(said)
		case part.Kind == api.ItemText && strings.TrimSpace(part.Text) != "":
			said = append(said, anthropic.NewTextBlock(part.Text))
			spoken = len(said)
		case part.Kind == api.ItemThinking && part.Redacted:
			said = append(said, anthropic.NewRedactedThinkingBlock(part.Seal))
		case part.Kind == api.ItemThinking && part.Seal != "":
			said = append(said, anthropic.NewThinkingBlock(part.Seal, part.Text))
		}
	}
	return said[:spoken], results
}
