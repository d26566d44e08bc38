package chatmodel

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// signature binds thinking to all that came before it, but for earlier thinking and cache marks.
func signature(body gjson.Result, before int, thinking string) string {
	hash := sha256.New()
	fmt.Fprint(hash, thinking, body.Get("model"), body.Get("system.#.text"), body.Get("tools.#.name"))
	for _, message := range body.Get("messages").Array()[:before] {
		for _, block := range message.Get("content").Array() {
			fmt.Fprint(hash, block.Get("text").Str+block.Get("input").Raw+block.Get("content").Raw)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func checkAnthropic(body gjson.Result) (fault string) {
	var open, used []string
	messages := body.Get("messages").Array()
	for at, message := range messages {
		blocks, due := message.Get("content").Array(), open
		if open = nil; len(blocks) == 0 {
			return "a message is empty"
		}
		for _, block := range blocks {
			switch kind, id := block.Get("type").Str, block.Get("id").Str; {
			case len(due) > 0 && block.Get("tool_use_id").Str == due[0]:
				due = due[1:]
			case len(due) > 0 || kind == "tool_result":
				return "results must come first, one for each call"
			case kind == "text" && strings.TrimSpace(block.Get("text").Str) == "":
				return "a text block is empty"
			case kind == "thinking" && block.Get("signature").Str != signature(body, at, block.Get("thinking").Str):
				return "the seal is broken" // not in Anthropic's words, so that no client recovers unnoticed
			case kind == "tool_use" && (id == "" || slices.Contains(used, id) || !block.Get("input").IsObject()):
				return "a call needs its own id, and an object"
			case kind == "tool_use":
				open, used = append(open, id), append(used, id)
			}
		}
		if len(due) > 0 {
			return "a call has no result"
		}
	}
	if len(messages) == 0 || messages[0].Get("role").Str != "user" || messages[len(messages)-1].Get("role").Str != "user" {
		return "the first and last messages must be the user's"
	}
	return ""
}

func playAnthropic(s *stream, body gjson.Result, reply Reply) {
	index := -1
	event := func(kind string, fields object) {
		fields["type"], fields["index"] = kind, index
		s.send("event: "+kind+"\n", encode(fields))
	}
	block := func(start object, kind, field, text string, more ...object) {
		index++
		event("content_block_start", object{"content_block": start})
		for _, piece := range halves(text) {
			event("content_block_delta", object{"delta": object{"type": kind, field: piece}})
		}
		for _, delta := range more {
			event("content_block_delta", object{"delta": delta})
		}
		event("content_block_stop", object{})
	}
	usage := object{"input_tokens": cmp.Or(reply.Input, 100), "cache_read_input_tokens": 50, "output_tokens": 1}
	event("message_start", object{"message": object{"role": "assistant", "content": []any{}, "usage": usage}})
	event("ping", object{})
	if reply.Thinking != "" {
		signed := object{"type": "signature_delta", "signature": signature(body, len(body.Get("messages").Array()), reply.Thinking)}
		block(object{"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", reply.Thinking, signed)
		block(object{"type": "redacted_thinking", "data": "sealed"}, "", "", "")
	}
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", reply.Text)
	}
	stop := "end_turn"
	for _, call := range reply.Calls {
		start := object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", s.number, index+1), "name": call.Tool, "input": object{}}
		block(start, "input_json_delta", "partial_json", call.Arguments)
		stop = "tool_use"
	}
	if s.breaks(reply.End, "event: error\n") {
		return
	}
	reasons := map[End]string{OutOfTokens: "max_tokens", OutOfContext: "model_context_window_exceeded", Refusal: "refusal"}
	stop = cmp.Or(reasons[reply.End], stop)
	event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 10}})
	event("message_stop", object{})
}
