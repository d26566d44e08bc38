package model

import (
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"paddock/backend/api"
)

// encryptedSeal tells reasoning of the Responses API from what a stored conversation has of Chat Completions.
const encryptedSeal = "encrypted:"

type inputItem = responses.ResponseInputItemUnionParam

// responsesParams sends the whole conversation, and has OpenAI store none of it.
func responsesParams(request Request) responses.ResponseNewParams {
	params := responses.ResponseNewParams{Instructions: openai.String(request.System), Store: openai.Bool(false)}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema(),
			Strict: openai.Bool(false), // by default every argument would be required
		}})
	}
	input, ids := &params.Input.OfInputItemList, callIDs{}
	for _, message := range request.Messages {
		if message.User != "" {
			*input = append(*input, responses.ResponseInputItemParamOfMessage(message.User, responses.EasyInputMessageRoleUser))
		}
		*input = append(*input, responseItems(message.Parts, ids)...)
	}
	return params
}

// responseItems is one reply of the model's, and then the result of each of its calls.
func responseItems(parts []Part, ids callIDs) []inputItem {
	var said, results []inputItem
	spoken := 0 // reasoning must be followed by what it led to
	for _, part := range parts {
		switch encrypted, sealed := strings.CutPrefix(part.Seal, encryptedSeal); {
		case part.Kind == api.ItemCall:
			id := ids.unique(part.ID)
			result := &responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(id)}
			result.Output.OfString = openai.String(part.Result)
			said = append(said, inputItem{OfFunctionCall: &responses.ResponseFunctionToolCallParam{
				CallID: id, Name: plainName(part.Tool), Arguments: string(part.arguments()),
			}})
			results, spoken = append(results, inputItem{OfFunctionCallOutput: result}), len(said)
		case part.Kind == api.ItemText && part.Text != "":
			message := responses.ResponseInputItemParamOfMessage(part.Text, responses.EasyInputMessageRoleAssistant)
			message.OfMessage.Phase = responses.EasyInputMessagePhase(part.Seal)
			said = append(said, message)
			spoken = len(said)
		case part.Kind == api.ItemThinking && sealed:
			// The SDK's own form has an id, by which the server would look for a stored item.
			said = append(said, inputItem{OfReasoning: new(param.Override[responses.ResponseReasoningItemParam](
				map[string]any{"type": "reasoning", "summary": []any{}, "encrypted_content": encrypted},
			))})
		}
	}
	return append(said[:spoken], results...)
}
