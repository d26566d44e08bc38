package model

import (
	"encoding/json"

	"github.com/openai/openai-go/v3"

	"paddock/backend/api"
)

func openAIParams(request Request) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System)}}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: plainSchema(tool.Arguments),
		}))
	}
	for _, message := range request.Messages {
		// Many local models' templates refuse two user messages in a row.
		if last := params.Messages[len(params.Messages)-1].OfUser; message.User != "" && last != nil {
			last.Content.OfString.Value += "\n\n" + message.User
		} else if message.User != "" {
			params.Messages = append(params.Messages, openai.UserMessage(message.User))
		}
		params.Messages = append(params.Messages, openAIReply(message.Parts)...)
	}
	return params
}

// plainSchema gives each argument one type, which is all that some servers can read.
func plainSchema(schema any) (plain openai.FunctionParameters) {
	encoded, _ := json.Marshal(schema) // the schemas are fixed
	_ = json.Unmarshal(encoded, &plain)
	for _, property := range plain["properties"].(map[string]any) {
		described := property.(map[string]any)
		if types, many := described["type"].([]any); many {
			described["type"] = types[len(types)-1] // the first is null
		}
	}
	return plain
}

// openAIReply is one reply of the model's, and then the result of each of its calls.
func openAIReply(parts []Part) []openai.ChatCompletionMessageParamUnion {
	said, text, thinking := new(openai.ChatCompletionAssistantMessageParam), "", map[string]any{}
	messages := []openai.ChatCompletionMessageParamUnion{{OfAssistant: said}}
	for _, part := range parts {
		switch {
		case part.Kind == api.ItemText:
			text += part.Text
		case part.Kind == api.ItemThinking && part.Seal != "":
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
	if len(said.ToolCalls) > 0 {
		said.SetExtraFields(thinking) // servers that reason want it back beside the calls
	} else if text == "" {
		return nil
	}
	said.Content.OfString = openai.String(text)
	return messages
}
