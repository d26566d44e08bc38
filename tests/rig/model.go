package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"paddock/backend/agent"
)

// ModelKey is the only key that the Model accepts.
const ModelKey = "sk-ant-made-up-0123456789abcdefghijklmnop"

// A prompt scripts the Model: "call TOOL {arguments}", or "run `command`" for Claude Code's shell tool.
var script = regexp.MustCompile("(?m)call (\\w+) (\\{.*\\})|run `(.*)`")

// StartModel starts a scripted model that speaks the Messages API on the
// loopback. It calls the tool that the prompt names, and then repeats the
// tool's result after "The tool said:".
func StartModel() *httptest.Server {
	var calls atomic.Int64
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var body modelRequest
		switch {
		case request.URL.Path != "/v1/messages":
			http.NotFound(w, request)
		case request.Header.Get("x-api-key") != ModelKey:
			http.Error(w, `{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}`, http.StatusUnauthorized)
		case json.NewDecoder(request.Body).Decode(&body) != nil:
			http.Error(w, `{"type":"error","error":{"type":"invalid_request_error","message":"not JSON"}}`, http.StatusBadRequest)
		default:
			body.answer(w, calls.Add(1))
		}
	}))
}

type modelRequest struct {
	Model    string
	Stream   bool
	Tools    []struct{ Name string }
	Messages []struct {
		Role    string
		Content content
	}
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

// next is the model's move: a tool with its arguments, or else text.
func (r modelRequest) next() (tool, text string) {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role == "assistant" || len(r.Tools) == 0 {
			break
		}
		for _, part := range slices.Backward(message.Content) {
			if part.Type == "tool_result" {
				var said []string
				for _, inner := range part.Content {
					said = append(said, inner.Text)
				}
				return "", "The tool said: " + strings.Join(said, " ")
			}
			if match := script.FindStringSubmatch(part.Text); match != nil && message.Role == "user" && !strings.Contains(part.Text, "<system-reminder>") {
				if match[1] != "" {
					return match[1], match[2]
				}
				arguments, _ := json.Marshal(map[string]string{"command": match[3]})
				return "Bash", string(arguments)
			}
		}
	}
	return "", "Nothing to do."
}

func (r modelRequest) answer(w http.ResponseWriter, call int64) {
	type object = map[string]any
	tool, text := r.next()
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text}, "end_turn"
	if tool != "" {
		start = object{"type": "tool_use", "id": fmt.Sprint("toolu_", call), "name": tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": text}, "tool_use"
	}
	usage := object{"input_tokens": 10, "output_tokens": 10}
	message := object{"id": fmt.Sprint("msg_", call), "type": "message", "role": "assistant", "model": r.Model, "content": []any{}, "usage": usage}
	if !r.Stream {
		message["content"], message["stop_reason"] = []any{object{"type": "text", "text": "Nothing to do."}}, "end_turn"
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(message)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": start},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
		_ = http.NewResponseController(w).Flush()
	}
}

// DenyAgentHosts keeps the agents under test from their makers' real servers, which a sandbox may reach by default.
func (c *Computer) DenyAgentHosts() error {
	for _, definition := range agent.All() {
		for _, host := range definition.Hosts {
			if _, err := c.Output("paddock", "net", "deny", "--global", host); err != nil {
				return err
			}
		}
	}
	return nil
}
