package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

type toolOffer struct {
	Name                 string
	Tools                []toolOffer // of a namespace
	FunctionDeclarations []toolOffer
}

func toolNames(offers []toolOffer) (names []string) {
	for _, offer := range offers {
		names = append(append(append(names, offer.Name), toolNames(offer.Tools)...), toolNames(offer.FunctionDeclarations)...)
	}
	return names
}

// content is a string or a list of blocks.
type content []block

type block struct {
	Type, Text string
	Content    content
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) String() string {
	var texts []string
	for _, part := range c {
		texts = append(texts, part.Text)
	}
	return strings.Join(texts, " ")
}

// messagesRequest is Anthropic's form.
type messagesRequest struct {
	Model    string
	Stream   bool
	Tools    []toolOffer
	Messages []struct {
		Role    string
		Content content
	}
}

func (r *messagesRequest) news() (news []heard, tools []string) {
	for _, message := range r.Messages {
		for _, part := range message.Content {
			switch {
			case message.Role == "assistant":
				news = nil
			case part.Type == "tool_result":
				news = append(news, heard{part.Content.String(), true})
			case message.Role == "user":
				news = append(news, heard{text: part.Text})
			}
		}
	}
	return news, toolNames(r.Tools)
}

func (r *messagesRequest) answer(w http.ResponseWriter, call int64, tool, text string) {
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text}, "end_turn"
	if tool != "" {
		start = object{"type": "tool_use", "id": fmt.Sprint("toolu_", call), "name": tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": text}, "tool_use"
	}
	usage := object{"input_tokens": 10, "output_tokens": 10}
	message := object{
		"id": fmt.Sprint("msg_", call), "type": "message", "role": "assistant", "model": r.Model, "content": []any{}, "usage": usage,
	}
	if !r.Stream {
		message["content"], message["stop_reason"] = []any{object{"type": "text", "text": "Nothing to do."}}, "end_turn"
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(message)
		return
	}
	streamEvents(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": start},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"})
}

// responsesRequest is OpenAI's form.
type responsesRequest struct {
	Tools []toolOffer
	Input []struct {
		Type, Role      string
		Content, Output content
		Tools           []toolOffer
	}
}

func (r *responsesRequest) news() (news []heard, tools []string) {
	tools = toolNames(r.Tools)
	for _, item := range r.Input {
		switch tools = append(tools, toolNames(item.Tools)...); {
		case item.Role == "assistant":
			news = nil
		case strings.HasSuffix(item.Type, "_output"):
			news = append(news, heard{item.Output.String(), true})
		case item.Role == "user":
			news = append(news, heard{text: item.Content.String()})
		}
	}
	return news, tools
}

func (r *responsesRequest) answer(w http.ResponseWriter, call int64, tool, text string) {
	item := object{
		"type": "message", "id": fmt.Sprint("msg_", call), "role": "assistant", "content": []object{{"type": "output_text", "text": text}},
	}
	if tool == codeTool {
		item = object{"type": "custom_tool_call", "call_id": fmt.Sprint("call_", call), "name": tool, "input": text}
	} else if tool != "" {
		item = object{"type": "function_call", "call_id": fmt.Sprint("call_", call), "name": tool, "arguments": text}
	}
	if at := strings.LastIndex(tool, "__"); at > 0 { // an MCP server's tools are a namespace
		item["namespace"], item["name"] = tool[:at], tool[at+2:]
	}
	response := object{"id": fmt.Sprint("resp_", call), "usage": object{"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}}
	streamEvents(w, object{"type": "response.created", "response": response},
		object{"type": "response.output_item.done", "item": item}, object{"type": "response.completed", "response": response})
}

// contentRequest is Google's form.
type contentRequest struct {
	stream   bool
	Tools    []toolOffer
	Contents []struct {
		Role  string
		Parts []struct {
			Text             string
			FunctionResponse *struct {
				Response struct{ Output, Error string }
			}
		}
	}
}

func (r *contentRequest) news() (news []heard, tools []string) {
	for _, message := range r.Contents {
		for _, part := range message.Parts {
			switch result := part.FunctionResponse; {
			case message.Role == "model":
				news = nil
			case result != nil:
				news = append(news, heard{result.Response.Output + result.Response.Error, true})
			default:
				news = append(news, heard{text: part.Text})
			}
		}
	}
	return news, toolNames(r.Tools)
}

func (r *contentRequest) answer(w http.ResponseWriter, _ int64, tool, text string) {
	part := object{"text": text}
	if tool != "" {
		part = object{"functionCall": object{"name": tool, "args": json.RawMessage(text)}}
	} else if !r.stream { // Gemini CLI asks which model suits the prompt
		part = object{"text": `{"complexity_reasoning": "", "complexity_score": 1, "reasoning": "", "model_choice": "flash"}`}
	}
	response := object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 10, "candidatesTokenCount": 10, "totalTokenCount": 20},
	}
	if r.stream {
		streamEvents(w, response)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(response)
}
