package model

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"paddock/backend/api"
)

// claudeParams marks two places for the prompt cache: after the tools and instructions, and at the end.
func claudeParams(request Request) anthropic.MessageNewParams {
	cached := anthropic.NewCacheControlEphemeralParam()
	params := anthropic.MessageNewParams{System: []anthropic.TextBlockParam{{Text: request.System, CacheControl: cached}}}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: anthropic.ToolInputSchemaParam{Properties: tool.Arguments.Properties, Required: tool.Arguments.Required},
		}})
	}
	var user []anthropic.ContentBlockParamUnion // gathered until the other side speaks
	ids := map[string]bool{}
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

func claudeBlocks(parts []Part, ids map[string]bool) (said, results []anthropic.ContentBlockParamUnion) {
	spoken := 0 // a message cannot end in thinking
	for _, part := range parts {
		switch {
		case part.Kind == api.ItemCall:
			// Another provider's ids can repeat, and hold other characters.
			id := claudeName(part.ID)
			for ids[id] {
				id += "_"
			}
			ids[id] = true
			said = append(said, anthropic.NewToolUseBlock(id, part.arguments(), claudeName(part.Tool)))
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

func claudeName(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name), "_")
}
