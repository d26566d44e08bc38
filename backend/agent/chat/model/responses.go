package model

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"paddock/backend/api"
)

// isOpenAIs reports whether an address is OpenAI's own, in any region.
func isOpenAIs(baseURL string) bool {
	address, err := url.Parse(baseURL)
	return err == nil && strings.HasSuffix("."+address.Hostname(), ".api.openai.com")
}

// respond asks through the Responses API, where alone OpenAI's reasoning models take tools.
func (c *compatible) respond(ctx context.Context, request Request, grew func(int, *Block)) (*Reply, error) {
	params := responsesParams(request)
	params.Model = c.server.Model
	if !c.noSummary {
		params.Reasoning.Summary = shared.ReasoningSummaryAuto
	}
	if !c.noReasoning {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	reply := &Reply{grew: grew}
	err := explain(ctx, c.server, c.readResponse(ctx, params, reply))
	switch {
	case len(reply.Blocks) > 0:
		return reply, err
	case !c.noReasoning && objectsTo(err, "encrypted content is not supported"):
		c.noReasoning, c.noSummary = true, true
	case !c.noSummary && objectsTo(err, "reasoning."): // the model does not reason, or the organisation is not verified
		c.noSummary = true
	default:
		return reply, err
	}
	return c.respond(ctx, request, grew)
}

func (c *compatible) readResponse(ctx context.Context, params responses.ResponseNewParams, reply *Reply) error {
	service := responses.NewResponseService(c.options...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	items := outputItems{reply: reply, byIndex: map[int64]*Block{}}
	for stream.Next() {
		switch event := gjson.Parse(stream.Current().RawJSON()); event.Get("type").Str {
		case "response.completed", "response.incomplete":
			endResponse(reply, event.Get("response"))
			return nil
		case "response.failed":
			return streamFailure(c.hide(`{"error":` + cmp.Or(event.Get("response.error").Raw, "{}") + "}"))
		case "error":
			return streamFailure(c.hide(`{"error":` + event.Raw + "}"))
		default:
			items.take(event)
		}
		if err := reply.tooLarge(); err != nil {
			return err
		}
	}
	if event, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return streamFailure(c.hide(string(event.Event.Data)))
	}
	return cmp.Or[error](stream.Err(), errCut)
}

func endResponse(reply *Reply, response gjson.Result) {
	used := response.Get("usage")
	reply.Tokens = api.ChatTokens{
		Input: used.Get("input_tokens").Int(), Cached: used.Get("input_tokens_details.cached_tokens").Int(),
		Output: used.Get("output_tokens").Int(),
	}
	switch reason := response.Get("incomplete_details.reason").Str; {
	case reply.Refusal != "" || reason == "content_filter":
		reply.Ending = Refused
	case reason != "":
		reply.Ending = OutOfTokens
	}
}

// outputItems sorts the events of a response into blocks.
type outputItems struct {
	reply   *Reply
	byIndex map[int64]*Block
}

var outputKinds = map[string]api.ItemKind{"message": api.ItemText, "reasoning": api.ItemThinking, "function_call": api.ItemCall}

func (o outputItems) take(event gjson.Result) {
	index, item, delta := event.Get("output_index").Int(), event.Get("item"), event.Get("delta").Str
	block := o.byIndex[index]
	if kind, known := outputKinds[item.Get("type").Str]; known && block == nil {
		block = o.reply.begin(Part{Kind: kind, ID: item.Get("call_id").Str, Tool: item.Get("name").Str})
		o.byIndex[index] = block
		o.reply.add(block, "")
	}
	if block == nil {
		return
	}
	switch event.Get("type").Str {
	case "response.output_text.delta", "response.reasoning_summary_text.delta", "response.function_call_arguments.delta":
		o.reply.add(block, delta)
	case "response.reasoning_summary_part.added":
		if block.Text != "" {
			o.reply.add(block, "\n\n")
		}
	case "response.refusal.delta":
		o.reply.Refusal += delta
		o.reply.size += len(delta)
	case "response.output_item.done":
		// Only now is the encrypted reasoning whole.
		if encrypted := item.Get("encrypted_content").Str; encrypted != "" {
			block.Seal = encryptedSeal + encrypted
		} else {
			block.Seal = item.Get("phase").Str
		}
		if o.reply.size += len(block.Seal); block.Text == "" { // a gateway may send an item whole
			o.reply.add(block, item.Get("arguments").Str+item.Get(`content.#(type=="output_text").text`).Str)
		}
	}
}
