package model

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"paddock/backend/api"
)

// compatible is OpenAI, or a server with its API.
type compatible struct {
	httpClient
	options []option.RequestOption
	// What has been learnt of the server.
	responses              bool // it is asked through the Responses API
	noSummary, noReasoning bool // it turns down a request for these
	noUsage                bool
	allReasoning           bool // it wants reasoning_content with every earlier reply
	ollama                 bool
	window                 int64
}

func newOpenAI(server Server) *compatible {
	c := &compatible{httpClient: httpClient{server}, responses: isOpenAIs(server.BaseURL), ollama: mayBeOllama(server)}
	c.options = []option.RequestOption{option.WithBaseURL(server.BaseURL), option.WithHTTPClient(c.httpClient), option.WithMaxRetries(0)}
	if server.Key != "" {
		c.options = append(c.options, option.WithAPIKey(server.Key))
	}
	return c
}

func (c *compatible) Models(ctx context.Context) (names []string, err error) {
	service := openai.NewModelService(c.options...)
	page, err := service.List(ctx, option.WithRequestTimeout(listTimeout))
	if err != nil {
		return nil, explain(ctx, c.server, err)
	}
	for _, model := range page.Data {
		names = append(names, model.ID)
	}
	slices.Sort(names)
	return names, nil
}

func (c *compatible) Stream(ctx context.Context, request Request, grew func(int, *Block)) (*Reply, error) {
	if c.responses {
		return c.respond(ctx, request, grew)
	}
	params := openAIParams(request, c.allReasoning)
	params.Model = c.server.Model
	if !c.noUsage {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	reply := &Reply{grew: grew}
	err := explain(ctx, c.server, c.read(ctx, params, reply))
	switch {
	case len(reply.Blocks) > 0:
		return reply, err
	case objectsTo(err, "/v1/responses"): // a gateway to OpenAI
		c.responses = true
	case !c.noUsage && objectsTo(err, "stream_options"):
		c.noUsage = true
	case !c.allReasoning && objectsTo(err, reasoningContent):
		c.allReasoning = true
	default:
		return reply, err
	}
	return c.Stream(ctx, request, grew)
}

var openAIEndings = map[string]Ending{"length": OutOfTokens, "content_filter": Refused}

func (c *compatible) read(ctx context.Context, params openai.ChatCompletionNewParams, reply *Reply) error {
	service := openai.NewChatCompletionService(c.options...)
	marker := new(endMarker)
	stream := service.NewStreaming(ctx, params, option.WithMiddleware(marker.watch))
	defer stream.Close()
	parts, ended := chunkParts{reply: reply, byIndex: map[int64]*Block{}}, false
	for stream.Next() {
		chunk := stream.Current()
		if used := chunk.Usage; used.PromptTokens+used.CompletionTokens > 0 {
			reply.Tokens = api.ChatTokens{Input: used.PromptTokens, Cached: used.PromptTokensDetails.CachedTokens, Output: used.CompletionTokens}
		}
		if len(chunk.Choices) == 0 {
			continue
		}
		choice := chunk.Choices[0]
		parts.take(choice.Delta)
		if choice.FinishReason != "" {
			ended, reply.Ending = true, openAIEndings[choice.FinishReason]
		}
		if err := reply.tooLarge(); err != nil {
			return err
		}
	}
	if reply.Refusal != "" {
		reply.Ending = Refused
	}
	if event, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return streamFailure(c.hide(string(event.Event.Data)))
	}
	if ended || marker.seen && stream.Err() == nil {
		return nil
	}
	return cmp.Or[error](stream.Err(), errCut)
}

// chunkParts sorts the pieces of a reply into blocks. The SDK's accumulator trusts ids and indexes, which some servers leave out.
type chunkParts struct {
	reply          *Reply
	thinking, text *Block
	lastCall       *Block
	byIndex        map[int64]*Block
}

func (p *chunkParts) take(delta openai.ChatCompletionChunkChoiceDelta) {
	add := func(block **Block, part Part, text string) {
		if *block == nil {
			*block = p.reply.begin(part)
		}
		p.reply.add(*block, text)
	}
	for _, field := range thinkingFields {
		if text := gjson.Get(delta.RawJSON(), field).Str; text != "" {
			add(&p.thinking, Part{Kind: api.ItemThinking, Seal: field}, text)
			break
		}
	}
	if delta.Content != "" {
		add(&p.text, Part{Kind: api.ItemText}, delta.Content)
	}
	p.reply.Refusal += delta.Refusal
	p.reply.size += len(delta.Refusal)
	for _, piece := range delta.ToolCalls {
		call := p.callOf(piece)
		call.ID, call.Tool = cmp.Or(call.ID, piece.ID), cmp.Or(call.Tool, piece.Function.Name)
		call.Seal = cmp.Or(call.Seal, gjson.Get(piece.RawJSON(), "extra_content").Raw) // Gemini's signature
		arguments := gjson.Get(piece.RawJSON(), "function.arguments")                  // a string, or from some servers an object
		p.reply.add(call, arguments.String())
	}
}

// callOf finds the call that a piece continues, or begins one.
func (p *chunkParts) callOf(piece openai.ChatCompletionChunkChoiceDeltaToolCall) *Block {
	call := p.lastCall
	if piece.JSON.Index.Valid() {
		call = p.byIndex[piece.Index]
	}
	switch {
	case call == nil:
	case piece.ID != "" && call.ID != "" && piece.ID != call.ID && piece.Function.Name != "":
		call = nil
	case piece.Function.Name != "" && piece.Function.Arguments != "" && gjson.Valid(call.Text):
		call = nil
	case piece.Function.Name != "" && piece.ID == "" && !piece.JSON.Index.Valid() && gjson.Valid(call.Text):
		call = nil
	}
	if call == nil {
		call = p.reply.begin(Part{Kind: api.ItemCall})
	}
	p.lastCall, p.byIndex[piece.Index] = call, call
	return call
}
