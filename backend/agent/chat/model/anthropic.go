package model

import (
	"context"
	"errors"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"paddock/backend/api"
)

// DefaultClaude is the model of a conversation with Anthropic that names none.
const DefaultClaude = anthropic.ModelClaudeSonnet5_5

const (
	usualMaxTokens = 32_000
	// Every Claude model can write this many.
	safeMaxTokens = 4096
	listTimeout   = 20 * time.Second
)

type claude struct {
	httpClient
	options   []option.RequestOption
	maxTokens int64
	info      *anthropic.ModelInfo // nil until it is asked for
}

func newAnthropic(server Server) *claude {
	c := &claude{httpClient: httpClient{server}, maxTokens: usualMaxTokens}
	c.options = []option.RequestOption{option.WithBaseURL(server.BaseURL), option.WithHTTPClient(c.httpClient), option.WithMaxRetries(0)}
	if server.Key != "" {
		c.options = append(c.options, option.WithAPIKey(server.Key))
	}
	if server.Key != "" && !server.Official { // the SDK sends a bearer token, and some gateways read only the older header
		c.options = append(c.options, option.WithHeader("X-Api-Key", server.Key))
	}
	if server.Workspace != "" {
		c.options = append(c.options, option.WithHeader(api.WorkspaceHeader, server.Workspace))
	}
	return c
}

func (c *claude) Models(ctx context.Context) (names []string, err error) {
	service := anthropic.NewModelService(c.options...)
	page, err := service.List(ctx, anthropic.ModelListParams{Limit: anthropic.Int(1000)}, option.WithRequestTimeout(listTimeout))
	if err != nil {
		return nil, explain(ctx, c.server, err)
	}
	for _, model := range page.Data {
		names = append(names, model.ID)
	}
	return names, nil
}

// describe learns the model's limits. Without them the defaults serve.
func (c *claude) describe(ctx context.Context) *anthropic.ModelInfo {
	if c.info != nil {
		return c.info
	}
	c.info = new(anthropic.ModelInfo)
	if c.server.Official {
		service := anthropic.NewModelService(c.options...)
		if info, err := service.Get(ctx, c.server.Model, anthropic.ModelGetParams{}, option.WithRequestTimeout(listTimeout)); err == nil &&
			info != nil && info.MaxTokens > 0 {
			c.info, c.maxTokens = info, min(info.MaxTokens, 2*usualMaxTokens)
		}
	}
	return c.info
}

func (c *claude) Window(ctx context.Context) int64 { return c.describe(ctx).MaxInputTokens }

func (c *claude) Stream(ctx context.Context, request Request, grew func(int, *Block)) (*Reply, error) {
	params := claudeParams(request)
	if c.describe(ctx).Capabilities.Thinking.Types.Adaptive.Supported {
		params.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{Display: anthropic.ThinkingConfigAdaptiveDisplaySummarized}
	}
	params.Model, params.MaxTokens = c.server.Model, c.maxTokens
	reply := &Reply{grew: grew}
	err := explain(ctx, c.server, c.read(ctx, params, reply))
	if c.maxTokens > safeMaxTokens && len(reply.Blocks) == 0 && objectsTo(err, "max_tokens") {
		c.maxTokens = safeMaxTokens
		return c.Stream(ctx, request, grew)
	}
	return reply, err
}

var claudeEndings = map[anthropic.StopReason]Ending{
	anthropic.StopReasonMaxTokens: OutOfTokens, anthropic.StopReasonPauseTurn: OutOfTokens,
	anthropic.StopReasonModelContextWindowExceeded: OutOfContext, anthropic.StopReasonRefusal: Refused,
}

// read gathers the blocks itself: the SDK's accumulator gives up on arguments that are not JSON.
func (c *claude) read(ctx context.Context, params anthropic.MessageNewParams, reply *Reply) error {
	service := anthropic.NewMessageService(c.options...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	blocks, given, ended := map[int64]*Block{}, map[*Block]string{}, false
	count := func(input, written, read, output int64) { // each count is a total so far
		reply.Tokens = api.ChatTokens{
			Input: max(reply.Tokens.Input, input+written+read), Cached: max(reply.Tokens.Cached, read), Output: max(reply.Tokens.Output, output),
		}
	}
	for stream.Next() {
		event := stream.Current()
		switch block := blocks[event.Index]; event.Type {
		case "message_start":
			used := event.Message.Usage
			count(used.InputTokens, used.CacheCreationInputTokens, used.CacheReadInputTokens, used.OutputTokens)
		case "content_block_start":
			block = beginClaudeBlock(reply, event.ContentBlock)
			blocks[event.Index], given[block] = block, event.ContentBlock.JSON.Input.Raw()
		case "content_block_delta":
			if block != nil {
				block.Seal += event.Delta.Signature
				reply.size += len(event.Delta.Signature)
				reply.add(block, event.Delta.Text+event.Delta.Thinking+event.Delta.PartialJSON)
			}
		case "content_block_stop":
			if block != nil && block.Kind == api.ItemCall && block.Text == "" { // a gateway may send the arguments whole
				reply.add(block, given[block])
			}
		case "message_delta":
			count(event.Usage.InputTokens, event.Usage.CacheCreationInputTokens, event.Usage.CacheReadInputTokens, event.Usage.OutputTokens)
			if event.Delta.StopReason != "" {
				ended, reply.Ending, reply.Refusal = true, claudeEndings[event.Delta.StopReason], event.Delta.StopDetails.Explanation
			}
		case "message_stop":
			return nil
		}
		if err := reply.tooLarge(); err != nil {
			return err
		}
	}
	if event, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return streamFailure(c.hide(event.RawJSON()))
	}
	switch {
	case ended:
		return nil
	case stream.Err() != nil:
		return stream.Err()
	}
	return errCut
}

// beginClaudeBlock returns nil for a kind of block that is new to it.
func beginClaudeBlock(reply *Reply, start anthropic.ContentBlockStartEventContentBlockUnion) *Block {
	part, known := map[string]Part{
		"text":              {Kind: api.ItemText},
		"thinking":          {Kind: api.ItemThinking, Seal: start.Signature},
		"redacted_thinking": {Kind: api.ItemThinking, Seal: start.Data, Redacted: true},
		"tool_use":          {Kind: api.ItemCall, ID: start.ID, Tool: start.Name},
	}[start.Type]
	if !known {
		return nil
	}
	block := reply.begin(part)
	reply.add(block, start.Text+start.Thinking)
	return block
}
