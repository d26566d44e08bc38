package chat

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"paddock/backend/agent/chat/model"
	"paddock/backend/agent/mcptools"
	"paddock/backend/agent/toolspec"
	"paddock/backend/api"
	"paddock/backend/store"
)

const (
	// So many replies in a row may be cut short, or hold only calls that cannot be read.
	maxStumbles = 5
	goOn        = "[Your reply reached the output limit. Continue exactly where it stopped.]"
)

// turn is the work on one prompt.
type turn struct {
	*Agent
	*liveChat
	sandbox  api.Sandbox
	endpoint endpoint
	client   model.Client
	system   string
	tools    []toolspec.Spec
	mcp      map[string]mcptools.Tool // those that are not among the six
}

// run asks the model and runs its calls until it has none.
func (u *turn) run(ctx context.Context) error {
	u.client, u.system = model.New(u.endpoint.Server), u.endpoint.hide(u.instructions(ctx))
	if err := u.gatherTools(ctx); err != nil {
		return err
	}
	// Thinking is signed for one model, and for all that came before it.
	signed := fmt.Append(nil, u.endpoint.ChatModel, u.system)
	for _, tool := range u.tools[len(toolspec.All()):] {
		signed = fmt.Append(signed, tool.Name, tool.Description, tool.Schema())
	}
	setting := fmt.Sprintf("%x", sha256.Sum256(signed))
	u.change(func() {
		if u.record.Setting != setting {
			u.record.Setting, u.record.ThinkingFrom = setting, len(u.items)
		}
	})
	full, stumbles := false, 0
	for range u.maxSteps {
		reply, calls, err := u.step(ctx, full)
		if err != nil {
			return err
		}
		u.checkWindow(ctx)
		full = reply.Ending == model.OutOfContext
		sound, err := u.runCalls(ctx, calls, reply.Ending != model.Complete)
		switch stumbles++; {
		case err != nil:
			return err
		case sound > 0:
			stumbles = 0
		case len(calls) == 0 && reply.Ending == model.Complete:
			return u.conclude(reply)
		case stumbles == maxStumbles && reply.Ending == model.Complete:
			return api.Errorf(api.CodeInvalid, "The model made no call that could be read, %d times in a row.", stumbles).
				Then("Try again, or choose a model that is better with tools.")
		case stumbles == maxStumbles:
			return api.Errorf(api.CodeTooLarge, "The model's reply reached its output limit %d times in a row.", stumbles).
				Then("Ask for less at once.")
		case len(calls) == 0:
			u.change(func() { u.add(notice("", goOn)) })
		}
	}
	return api.Errorf(api.CodeTooLarge, "The turn has reached its limit of %d steps.", u.maxSteps).Then("Send a message to carry on.")
}

func (u *turn) conclude(reply *model.Reply) error {
	for _, block := range reply.Blocks {
		if block.Kind == api.ItemText && block.Text != "" {
			return nil
		}
	}
	return u.commit(func() { u.add(notice("The model ended its turn without a word.", "")) })
}

// warn tells the person of something, once in a conversation.
func (u *turn) warn(text string) {
	text = u.endpoint.hide(text)
	u.change(func() {
		if !slices.ContainsFunc(u.items, func(item store.ChatItem) bool { return item.Kind == api.ItemNotice && item.Text == text }) {
			u.add(notice(text, ""))
		}
	})
}

func (u *turn) request() model.Request {
	record, items := u.snapshot()
	return model.Request{System: u.system, Tools: u.tools, Messages: messages(items, record.ThinkingFrom)}
}

// step gets one reply, and the seq of each of its calls. It makes room in the context when that is needed.
func (u *turn) step(ctx context.Context, full bool) (*model.Reply, []int, error) {
	compacted, rethought := false, false
	full = full || u.nearlyFull(ctx)
	for {
		if full && u.canCompact() {
			if err := u.compact(ctx); err != nil {
				return nil, nil, err
			}
			full, compacted = false, true
		}
		shown := &replyView{turn: u}
		reply, err := u.ask(ctx, u.request(), shown)
		failure, failed := errors.AsType[*model.Failure](err)
		switch {
		case err == nil && reply.Ending == model.Refused:
			return nil, nil, u.refused(reply)
		case err == nil:
			calls, err := shown.keep(reply)
			return reply, calls, err
		case failed && failure.Remedy == model.DropThinking && !rethought:
			rethought = true
			u.change(func() { u.record.ThinkingFrom = len(u.items) })
		case failed && failure.Remedy == model.Shorten && !compacted && u.canCompact():
			full = true
		case failed && failure.Remedy == model.Shorten:
			u.change(func() { u.edit(u.record.Turn).Withheld = true }) // or no later message could fit either
			return nil, nil, err
		default:
			return nil, nil, err
		}
	}
}

// refused takes the turn out of what the model sees, since it would refuse again for as long as that is there.
func (u *turn) refused(reply *model.Reply) error {
	u.change(func() {
		for seq := u.record.Turn; seq < len(u.items); seq++ {
			u.edit(seq).Withheld = true
		}
	})
	problem := api.Errorf(api.CodeForbidden, "The model declined to go on.")
	if reply.Refusal != "" {
		problem.Message += fmt.Sprintf(" It said: “%.500s”", u.endpoint.hide(reply.Refusal))
	}
	return problem.Then("This turn is left out of what it sees from now on. Word the request differently.")
}
