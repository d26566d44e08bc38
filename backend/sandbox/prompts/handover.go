package prompts

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
	"paddock/backend/store"
)

// lookPause is how often a prompt that waits looks whether its time has come.
const lookPause = 100 * time.Millisecond

// Apply goes on with the prompts that an earlier link has left.
func (f *Feature) Apply(_ context.Context, l *sandbox.Link) error {
	f.wake(l)
	return nil
}

// wake has the prompts handed over, until none is left, one fails, or the link ends.
func (f *Feature) wake(l *sandbox.Link) {
	if l == nil || len(f.Sandbox.Record().Prompts) == 0 {
		return
	}
	go func() {
		f.handing.Lock()
		defer f.handing.Unlock()
		for given := ""; l.Context.Err() == nil; time.Sleep(lookPause) {
			status := f.Sandbox.Status()
			record := status.Record
			if len(record.Prompts) == 0 || record.Prompts[0].Failure != "" {
				return
			}
			next := record.Prompts[0]
			// A terminal agent's prompt leaves the queue with the guest's report of its turn.
			if next.ID != given && status.Running() && !record.Setup.HoldsAgent && !record.Status.Busy() && f.handOver(l, next) {
				given = next.ID
			}
		}
	}()
}

// handOver is false if the prompt is to be tried again by itself.
func (f *Feature) handOver(l *sandbox.Link, prompt store.Prompt) (over bool) {
	s, give := f.Sandbox, f.toTerminal
	if prompt.Chat {
		give = f.toChat
	}
	defer s.Awake.Hold()()
	err := give(l, prompt)
	if l.Context.Err() != nil || api.HasCode(err, api.CodeLost) || api.HasCode(err, api.CodeUnprotected) {
		return false
	}
	if err != nil && (s.AwaitSteady(l.Context) != nil || !s.Status().Running()) { // a stop or a pause came in between
		return false
	}
	if err == nil && !prompt.Chat {
		return true
	}
	// It is noted even if the disk is full, or it would be given again and again.
	s.Note(func(r *store.Sandbox) {
		switch {
		case len(r.Prompts) == 0 || r.Prompts[0].ID != prompt.ID:
		case err == nil:
			r.Prompts = r.Prompts[1:]
		default:
			r.Prompts = slices.Clone(r.Prompts)
			r.Prompts[0].Failure, r.Prompts[0].Since = summary(api.AsError(err).Error()), time.Now().UTC()
		}
	})
	if err := s.Save(func(*store.Sandbox) {}); err != nil && !s.Status().Removed {
		slog.Warn("a prompt's result is not stored", "sandbox", s.Name, "error", err)
	}
	return true
}

func (f *Feature) toTerminal(l *sandbox.Link, prompt store.Prompt) error {
	record := f.Sandbox.Record()
	definition, err := agent.Find(record.Agent)
	if err != nil {
		return err
	}
	if err := sandbox.Of[*commands.Feature](f.Sandbox).ReadyForAgent(l); err != nil {
		return err
	}
	request := link.Prompt{ID: prompt.ID, Terminal: record.Agent, Command: definition.Command, Args: prompt.Args}
	switch {
	case prompt.Text != "":
		request.Text, request.TypeOnResume = agent.AsText(prompt.Text), definition.TypeOnResume
		request.Resume, request.Args = definition.ConversationArgs(record.Conversation), definition.PromptArgs(request.Text)
	case len(prompt.Args) == 0:
		request.Command = commands.AgentCommand(record, definition)
	}
	f.Sandbox.Note(func(r *store.Sandbox) { r.Resume = false })
	return l.Call(l.Context, link.OpPrompt, request, nil)
}

func (f *Feature) toChat(l *sandbox.Link, prompt store.Prompt) error {
	message := api.ChatMessage{Text: prompt.Text}
	for {
		conversations, err := f.Sandbox.Manager.Chat.List(f.Sandbox.Name)
		if err != nil {
			return err
		}
		if len(conversations) == 0 {
			break
		}
		// The status has a turn's end a moment before its conversation does.
		if message.Conversation = conversations[0].ID; conversations[0].State != api.TurnWorking || l.Context.Err() != nil {
			break
		}
		time.Sleep(lookPause)
	}
	_, err := f.Sandbox.Manager.Chat.Send(l.Context, f.Sandbox.Name, message)
	return err
}

// withdraw has the guest give up a prompt that its agent has not taken yet.
func (f *Feature) withdraw(ctx context.Context) {
	if status := f.Sandbox.Status(); status.Running() && status.Record.Agent != agent.Shell {
		_ = status.Link.Call(ctx, link.OpPrompt, link.Prompt{}, nil) // a guest that cannot be asked has none
	}
}
