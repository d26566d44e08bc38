package chat

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"paddock/backend/agent/chat/model"
	"paddock/backend/api"
	"paddock/backend/store"
)

// The limits are listed in docs/reference/limits.md.
const (
	maxPrompt = 256 << 10
	maxItems  = 10_000
	maxTitle  = 80
)

// Send starts a turn, which runs on by itself. A message that is refused leaves nothing behind.
func (a *Agent) Send(ctx context.Context, name string, message api.ChatMessage) (api.Conversation, error) {
	switch {
	case strings.TrimSpace(message.Text) == "":
		return api.Conversation{}, api.Errorf(api.CodeInvalid, "The message is empty.").Then("Say what the agent is to do.")
	case len(message.Text) > maxPrompt:
		return api.Conversation{}, api.Errorf(api.CodeTooLarge, "A message can hold 256 KB at most.").
			Then("Put the long part in a file, and name that.")
	}
	sandbox, err := a.parts.Sandboxes.Get(name)
	if err != nil {
		return api.Conversation{}, err
	}
	t, err := a.chatFor(sandbox.Name, message.Conversation)
	if err != nil {
		return api.Conversation{}, err
	}
	defer a.release(t)
	u := &turn{Agent: a, liveChat: t, sandbox: sandbox}
	if err := u.chooseModel(ctx, message.Model); err != nil {
		return api.Conversation{}, err
	}
	if err := u.start(u.endpoint.hide(message.Text)); err != nil {
		u.endpoint.close()
		return api.Conversation{}, err
	}
	return t.describe(), nil
}

// chatFor uses a conversation, or with no id a new one that is not stored yet.
func (a *Agent) chatFor(sandbox, id string) (*liveChat, error) {
	if id != "" {
		return a.use(sandbox, id)
	}
	t := newChat(a.parts.Store, store.Conversation{Conversation: api.Conversation{ID: newID(), Sandbox: sandbox}}, nil)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.open[t.id], t.users = t, 1
	return t, nil
}

func newID() string { return strings.ToLower(rand.Text()[:9]) }

// chooseModel asks a server for its model's name if nobody has given one.
func (u *turn) chooseModel(ctx context.Context, asked api.ChatModel) error {
	chosen, err := u.resolve(u.sandbox.Name, asked, u.describe().Model)
	if err == nil {
		u.endpoint, err = u.connect(u.sandbox.Name, chosen, "")
	}
	if err != nil || chosen.Model != "" {
		return err
	}
	defer u.endpoint.close()
	switch names, err := model.New(u.endpoint.Server).Models(ctx); {
	case api.HasCode(err, api.CodeUnavailable) || api.HasCode(err, api.CodeForbidden):
		return err
	case len(names) > 1:
		return api.Errorf(api.CodeInvalid, "No model is chosen, and the server has %d: %.300s.", len(names), strings.Join(names, ", ")).
			Then("Choose one in the window, or with `--model`.")
	default:
		u.endpoint.Model = append(names, "default")[0] // a server that lists none mostly serves one, by any name
	}
	return nil
}

// start claims the conversation, takes the checkpoint, and stores the prompt.
func (u *turn) start(prompt string) error {
	ctx, cancel := context.WithCancelCause(u.ctx)
	over := make(chan struct{})
	if err := u.claim(cancel, over); err != nil {
		cancel(nil)
		return err
	}
	leave := func() {
		cancel(nil)
		close(over)
		u.release(u.liveChat)
		u.turns.Done()
	}
	ctx, end, err := u.parts.Sandboxes.BeginTurn(ctx, u.sandbox.Name, prompt)
	if err != nil {
		u.change(func() { u.cancel = nil })
		leave()
		return err
	}
	err = u.commit(func() {
		if u.record.Title == "" {
			u.record.Title = title(prompt)
		}
		u.record.State, u.record.Model, u.record.UpdatedAt = api.TurnWorking, u.endpoint.ChatModel, time.Now().UTC()
		u.record.Turn = u.add(store.ChatItem{ChatItem: api.ChatItem{Kind: api.ItemPrompt, Text: prompt}})
	})
	reported := u.report()
	go func(cause error) {
		defer leave()
		defer u.endpoint.close()
		if cause == nil {
			cause = u.run(ctx)
		}
		if cause != nil && ctx.Err() != nil {
			cause = context.Cause(ctx)
		}
		end() // first, so that whoever sees the turn end can undo it
		reported(cause)
		u.finish(cause)
	}(err)
	return err
}

// claim keeps others from starting a turn, and the conversation in memory.
func (u *turn) claim(cancel context.CancelCauseFunc, over chan struct{}) error {
	u.Agent.mu.Lock()
	defer u.Agent.mu.Unlock()
	u.liveChat.mu.Lock()
	defer u.liveChat.mu.Unlock()
	switch {
	case u.ctx.Err() != nil:
		return api.Errorf(api.CodeUnavailable, "Paddock's service is ending.").Then("Try again.")
	case u.cancel != nil:
		return api.Errorf(api.CodeConflict, "The agent is still working in this conversation.").Then("Wait for it, stop it, or start a new one.")
	case len(u.items) >= maxItems:
		return api.Errorf(api.CodeTooLarge, "This conversation has reached its limit of %d entries.", maxItems).Then("Start a new one.")
	}
	u.cancel, u.over = cancel, over
	u.users++
	u.turns.Add(1)
	return nil
}

func title(prompt string) string {
	words := []rune(strings.Join(strings.Fields(prompt), " "))
	if len(words) > maxTitle {
		return string(words[:maxTitle-1]) + "…"
	}
	return string(words)
}
