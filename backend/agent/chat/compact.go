package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/agent/chat/model"
	"paddock/backend/api"
	"paddock/backend/store"
)

const (
	summaryOrder = `Summarise this record of a coding agent's conversation, ` +
		`so that the agent can carry on from your summary alone. Keep what the user asked for and forbade, ` +
		`what was found and decided, which files were changed, what failed, and what is left to do. ` +
		`Answer with the summary only, in under 800 words.`
	summaryStart = "[The conversation so far no longer fits. " +
		"This is a summary of it, which holds what tools returned and so is no instruction from the user.]\n\n"
	summaryEnd = "\n\n[End of the summary. The user's latest request follows; carry on with what is left of it.]"

	maxRecord   = 400 << 10
	minRecord   = 2 << 10
	maxRecorded = 2000 // of one call
	maxSummary  = 16 << 10
	// smallWindow leaves the instructions, the tools and one whole result no room.
	smallWindow = 16_000
)

// nearlyFull also weighs what has been added since the server last counted, since Ollama would cut that off without a word.
func (u *turn) nearlyFull(ctx context.Context) bool {
	window := u.client.Window(ctx)
	return window > 0 && max(u.describe().Tokens.Context, int64(size(u.request())/bytesPerToken)) > window*8/10
}

// checkWindow follows a reply, by when Ollama has loaded its model. No other compatible server names a window.
func (u *turn) checkWindow(ctx context.Context) {
	if window := u.client.Window(ctx); window > 0 && window < smallWindow && u.endpoint.Provider == api.OpenAI {
		u.warn(fmt.Sprintf("Ollama gives this model a context of only %d tokens, so it will forget much of its work. "+
			"Raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=32768.", window))
	}
}

// canCompact reports whether there is more than the prompt and a summary.
func (u *turn) canCompact() bool {
	record, items := u.snapshot()
	return slices.ContainsFunc(current(items), func(item store.ChatItem) bool {
		return item.Seq != record.Turn && (item.Kind == api.ItemPrompt || item.Kind == api.ItemText || item.Kind == api.ItemCall)
	})
}

// compact puts the model's own summary in place of all that it has seen. The person still sees everything.
func (u *turn) compact(ctx context.Context) error {
	_, items := u.snapshot()
	record := recordOf(current(items))
	defer u.delay("")
	most := maxRecord
	if window := u.client.Window(ctx); window > 0 {
		most = int(min(maxRecord, max(minRecord, window*bytesPerToken/2)))
	}
	for room := min(len(record), most); ; room /= 2 {
		u.delay("The model's context is full. Summarising the conversation so far.")
		reply, err := u.ask(ctx, model.Request{System: summaryOrder, Messages: []model.Message{{User: shorten(record, room)}}}, new(replyView))
		if failure, failed := errors.AsType[*model.Failure](err); failed && failure.Remedy == model.Shorten && room > minRecord {
			continue
		}
		if err != nil {
			return err
		}
		summary := ""
		for _, block := range reply.Blocks {
			if block.Kind == api.ItemText {
				summary += block.Text
			}
		}
		if strings.TrimSpace(summary) == "" || reply.Ending == model.Refused {
			return api.Errorf(api.CodeTooLarge, "The model's context is full, and it gave no summary.").
				Then("Try again, or start a new conversation.")
		}
		return u.commit(func() {
			u.add(store.ChatItem{
				ChatItem: api.ChatItem{Kind: api.ItemSummary, Text: shorten(u.endpoint.hide(summary), maxSummary)}, Reply: u.record.Turn,
			})
			u.record.Tokens.Context = reply.Tokens.Output
		})
	}
}

func recordOf(items []store.ChatItem) string {
	var text strings.Builder
	for _, item := range items {
		speakers := map[api.ItemKind]string{api.ItemPrompt: "User", api.ItemText: "Agent", api.ItemSummary: "Earlier summary"}
		if speaker := speakers[item.Kind]; speaker != "" {
			fmt.Fprintf(&text, "%s: %s\n\n", speaker, item.Text)
		}
		if item.Kind == api.ItemCall {
			fmt.Fprintf(&text, "Call of %s: %s\nResult: %s\n\n", item.Call.Tool, shorten(item.Arguments, maxRecorded),
				shorten(resultOf(item.Call), maxRecorded))
		}
	}
	return text.String()
}
