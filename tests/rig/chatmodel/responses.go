package chatmodel

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// OpenAIHost is where the Server is as strict as OpenAI's own, for a client that is led to it.
const OpenAIHost = "api.openai.com"

// UseResponses is OpenAI's answer to tools in Chat Completions.
const UseResponses = "Function tools with reasoning_effort are not supported for scripted in /v1/chat/completions. " +
	"To use function tools, use /v1/responses or set reasoning_effort to 'none'."

var plainName = regexp.MustCompile(`^[\w-]{1,64}$`)

func encrypt(body gjson.Result, thinking string) string {
	return body.Get("model").Str + " thought: " + thinking
}

func checkResponses(body gjson.Result) (fault string) {
	for _, tool := range body.Get("tools").Array() {
		if !plainName.MatchString(tool.Get("name").Str) || !tool.Get("parameters.properties").IsObject() {
			return "a tool needs a plain name, and properties"
		}
		if tool.Get("strict").Type != gjson.False {
			return "a strict tool has no optional argument"
		}
	}
	if body.Get("store").Type != gjson.False || body.Get("messages").Exists() {
		return "this organisation stores nothing, and the conversation is the input"
	}
	var open, used []string
	input := body.Get("input").Array()
	for at, item := range input {
		next := input[min(at+1, len(input)-1)]
		switch kind, id := item.Get("type").Str, item.Get("call_id").Str; {
		case item.Get("id").Exists():
			return "items are not persisted when store is false"
		case kind == "reasoning" && (!item.Get("summary").IsArray() || !strings.HasPrefix(item.Get("encrypted_content").Str, encrypt(body, ""))):
			return "the seal is broken" // not in OpenAI's words, so that no client recovers unnoticed
		case kind == "reasoning" && (at == len(input)-1 || next.Get("role").Str == "user"):
			return "an item lacks its required following item"
		case kind == "function_call" && (id == "" || len(id) > 64 || slices.Contains(used, id) || !plainName.MatchString(item.Get("name").Str)):
			return "a call needs its own id, and a plain name"
		case kind == "function_call":
			open, used = append(open, id), append(used, id)
		case kind == "function_call_output" && !slices.Contains(open, id):
			return "a result has no call"
		case kind == "function_call_output":
			open = slices.DeleteFunc(open, func(other string) bool { return other == id })
		case !slices.Contains([]string{"", "commentary", "final_answer"}, item.Get("phase").Str):
			return "no such phase"
		}
	}
	if len(open) > 0 || len(input) == 0 {
		return "a call has no result, or there is no input"
	}
	return ""
}

func playResponses(s *stream, body gjson.Result, reply Reply) {
	index := -1
	event := func(kind string, fields object) {
		fields["type"], fields["output_index"] = "response."+kind, index
		s.send("event: response."+kind+"\n", encode(fields))
	}
	item := func(item object, kind, text string, whole object) {
		index++
		item["id"] = fmt.Sprintf("item_%d_%d", s.number, index)
		event("output_item.added", object{"item": item})
		for _, piece := range halves(text) {
			event(kind+".delta", object{"delta": piece})
		}
		whole["type"] = item["type"]
		event("output_item.done", object{"item": whole})
	}
	event("created", object{"response": object{"status": "in_progress", "error": nil}})
	if summary := reply.Thinking; summary != "" {
		if !body.Get("reasoning.summary").Exists() {
			summary = ""
		}
		item(object{"type": "reasoning", "encrypted_content": "incomplete"}, "reasoning_summary_text", summary,
			object{"encrypted_content": encrypt(body, reply.Thinking)})
	}
	if phase := "final_answer"; reply.Text != "" {
		if len(reply.Calls) > 0 {
			phase = "commentary"
		}
		item(object{"type": "message", "role": "assistant"}, "output_text", reply.Text, object{"phase": phase})
	}
	for _, call := range reply.Calls {
		item(object{"type": "function_call", "call_id": fmt.Sprintf("call_%d_%d", s.number, index+1), "name": call.Tool, "arguments": ""},
			"function_call_arguments", call.Arguments, object{"arguments": call.Arguments})
	}
	if reply.End == Overloaded {
		event("failed", object{"response": object{"error": object{"code": "overloaded_error", "message": "Overloaded"}}})
		return
	}
	if s.breaks(reply.End, "") {
		return
	}
	response := object{"usage": object{
		"input_tokens": cmp.Or(reply.Input, 100) + 50, "output_tokens": 10, "input_tokens_details": object{"cached_tokens": 50},
	}}
	reasons := map[End]string{OutOfTokens: "max_output_tokens", OutOfContext: "max_output_tokens", Refusal: "content_filter"}
	if reason := reasons[reply.End]; reason != "" {
		response["incomplete_details"] = object{"reason": reason}
		event("incomplete", object{"response": response})
		return
	}
	event("completed", object{"response": response})
}
