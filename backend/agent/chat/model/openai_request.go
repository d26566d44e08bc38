package model

import (
	"encoding/json"
	"slices"

	"github.com/openai/openai-go/v3"

	"paddock/backend/api"
)

const reasoningContent = "reasoning_content"

// thinkingFields are where compatible servers put a model's thinking. The one in use is its seal.
var thinkingFields = []string{reasoningContent, "reasoning"}

func openAIParams(request Request, allReasoning bool) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System)}}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema(),
		}))
	}
	for _, message := range request.Messages {
		// Many local models' templates refuse two user messages in a row.
		if last := params.Messages[len(params.Messages)-1].OfUser; message.User != "" && last != nil {
			last.Content.OfString.Value += "\n\n" + message.User
		} else if message.User != "" {
			params.Messages = append(params.Messages, openai.UserMessage(message.User))
		}
		params.Messages = append(params.Messages, openAIReply(message.Parts, allReasoning)...)
	}
	return params
}

// openAIReply is one reply of the model's, and then the result of each of its calls.
func openAIReply(parts []Part, allReasoning bool) []openai.ChatCompletionMessageParamUnion {
	said, text, thinking := new(openai.ChatCompletionAssistantMessageParam), "", map[string]any{}
	messages := []openai.ChatCompletionMessageParamUnion{{OfAssistant: said}}
	if allReasoning {
		thinking[reasoningContent] = " " // for a reply that has none; DeepSeek refuses an empty one
	}
	for _, part := range parts {
		switch {
		case part.Kind == api.ItemText:
			text += part.Text
		case part.Kind == api.ItemThinking && slices.Contains(thinkingFields, part.Seal):
			thinking[part.Seal] = part.Text
		case part.Kind == api.ItemCall:
			call := &openai.ChatCompletionMessageFunctionToolCallParam{ID: part.ID}
			call.Function.Name, call.Function.Arguments = part.Tool, string(part.arguments())
			if json.Valid([]byte(part.Seal)) {
				call.SetExtraFields(map[string]any{"extra_content": json.RawMessage(part.Seal)})
			}
			said.ToolCalls = append(said.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: call})
			messages = append(messages, openai.ToolMessage(part.Result, part.ID))
		}
	}
	if len(said.ToolCalls) == 0 {
		if text == "" {
			return nil
		}
		delete(thinking, "reasoning") // servers with that field want it only beside calls
	}
	said.SetExtraFields(thinking)
	said.Content.OfString = openai.String(text)
	return messages
}
