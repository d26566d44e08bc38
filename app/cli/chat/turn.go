package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
)

// chatResult is what --json prints for a turn.
type chatResult struct {
	api.Conversation
	Answer string         `json:"answer"`
	Items  []api.ChatItem `json:"items"`
	Error  string         `json:"error,omitempty"`
}

// turn sends a prompt and follows the work. With live the model's words go out as they come; without, only its answer does, at the end.
func (t *chat) turn(ctx context.Context, prompt string, live bool) error {
	// An interruption must reach the turn, so that is first let begin.
	steady, leave := context.WithCancel(context.WithoutCancel(ctx))
	defer leave()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(10*time.Second, leave) })()
	conversation, err := t.SendChat(steady, t.name, api.ChatMessage{Conversation: t.conversation, Text: prompt, Model: t.model})
	if err != nil {
		return err
	}
	t.conversation = conversation.ID
	shown := &transcript{out: t.Out, conversation: conversation, first: conversation.Turn, live: live, printed: map[int]int{}}
	if err := t.follow(steady, ctx.Done(), shown); err != nil {
		return err
	}
	result, failure := shown.result()
	switch {
	case t.Out.JSON:
		return errors.Join(t.Out.PrintJSON(result), failure)
	case !live && result.Answer != "":
		fmt.Fprintln(t.Out.Stdout, harmless(result.Answer))
	}
	if terminal.Is(t.Out.Stderr) {
		shown.aside("%s", tokenLine(result.Conversation))
	}
	return failure
}

// follow prints a turn until it is over, and puts the sandbox's requests to the person meanwhile.
func (t *chat) follow(ctx context.Context, interrupted <-chan struct{}, shown *transcript) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	updates, states, failed := make(chan api.ChatUpdate), make(chan api.State), make(chan error, 1)
	go func(id string) { failed <- t.watch(ctx, id, updates) }(t.conversation)
	go t.Follow(ctx, func(state api.State) { pass(ctx, states, state) }, func(error) {})
	asker := &questions{chat: t, shown: shown, told: map[string]bool{}}
	defer asker.withdraw()
	for {
		stop := false
		select {
		case update := <-updates:
			shown.take(update)
		case state := <-states:
			asker.update(slices.DeleteFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox != t.name }))
		case reply := <-asker.replies:
			stop = !asker.answer(ctx, reply)
		case <-interrupted:
			stop, interrupted = true, nil
		case err := <-failed:
			return err
		}
		if stop {
			if err := t.StopConversation(ctx, t.name, t.conversation); err != nil {
				return err
			}
		}
		if shown.over() {
			asker.withdraw()
		}
		if asker.replies == nil {
			shown.print()
		}
		if shown.over() {
			return nil
		}
		asker.askNext(ctx)
	}
}

// watch goes on with the next service if this one is lost, and so learns what became of the turn.
func (t *chat) watch(ctx context.Context, id string, updates chan<- api.ChatUpdate) (err error) {
	for range 5 {
		err = t.WatchConversation(ctx, t.name, id, func(update api.ChatUpdate) bool { return pass(ctx, updates, update) })
		if !api.HasCode(err, api.CodeLost) {
			break
		}
		time.Sleep(200 * time.Millisecond) // time to hear of a quit, after which no service is started
	}
	return err
}

func pass[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
