package chatmodel

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"
)

// DeepSeek is a model that wants its reasoning back with every reply.
const DeepSeek = "deepseek"

func checkOpenAI(body gjson.Result) (fault string) {
	var due []gjson.Result
	last := ""
	for _, message := range body.Get("messages").Array() {
		role := message.Get("role").Str
		switch {
		case len(due) > 0 && message.Get("tool_call_id").Str == due[0].Get("id").Str:
			due = due[1:]
		case len(due) > 0 || role == "tool":
			return "each call must be followed by its result"
		case role == "assistant" && body.Get("model").Str == DeepSeek && message.Get("reasoning_content").Str == "":
			return "The `reasoning_content` in the thinking mode must be passed back to the API."
		case role == last:
			return "roles must alternate"
		default:
			due = message.Get("tool_calls").Array()
		}
		for at, call := range due {
			if id := call.Get("id").Str; id == "" || at > 0 && id == due[0].Get("id").Str || !gjson.Valid(call.Get("function.arguments").Str) {
				return "a call needs its own id, and JSON"
			}
		}
		last = role
	}
	if len(due) > 0 || last == "assistant" {
		return "the last message is the model's"
	}
	return ""
}

func playOpenAI(s *stream, body gjson.Result, reply Reply) {
	chunk := func(delta object) { s.send("", encode(object{"choices": []object{{"delta": delta}}})) }
	for _, piece := range halves(reply.Thinking) {
		chunk(object{"reasoning_content": piece})
	}
	for _, piece := range halves(reply.Text) {
		chunk(object{"content": piece})
	}
	finish := "stop"
	for index, call := range reply.Calls {
		finish = "tool_calls"
		start := object{
			"index": index, "id": fmt.Sprint("call:", index), "type": "function", "function": object{"name": call.Tool, "arguments": ""},
		}
		if reply.Sloppy {
			start = object{"function": object{"name": call.Tool, "arguments": call.Arguments}}
		}
		chunk(object{"tool_calls": []object{start}})
	}
	// The calls' pieces take turns.
	for half := 0; half < 2 && !reply.Sloppy; half++ {
		for index, call := range reply.Calls {
			if call.Arguments != "" {
				chunk(object{"tool_calls": []object{{"index": index, "function": object{"arguments": halves(call.Arguments)[half]}}}})
			}
		}
	}
	if s.breaks(reply.End, "") {
		return
	}
	if !reply.Sloppy {
		finish = cmp.Or(map[End]string{OutOfTokens: "length", OutOfContext: "length", Refusal: "content_filter"}[reply.End], finish)
		s.send("", encode(object{"choices": []object{{"delta": object{}, "finish_reason": finish}}}))
	}
	if !reply.Sloppy && body.Get("stream_options.include_usage").Bool() {
		usage := object{
			"prompt_tokens": cmp.Or(reply.Input, 100) + 50, "completion_tokens": 10, "prompt_tokens_details": object{"cached_tokens": 50},
		}
		s.send("", encode(object{"choices": []object{}, "usage": usage}))
	}
	s.send("", "[DONE]")
}
