// Package prompts keeps the prompts that wait for a sandbox's agent, and hands them over one at a time.
package prompts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine/launch"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/setup"
	"paddock/backend/store"
)

// Feature is one sandbox's queue of prompts. It stands after the agents in the list, and amends their status.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox

	// handing is held by the goroutine that hands the prompts over, and those that wait for their turn at it.
	handing sync.Mutex
}

// newPrompt checks a text, and that the sandbox has an agent which can be given one.
func newPrompt(text string, record store.Sandbox) (store.Prompt, error) {
	definition, err := agent.Find(record.Agent)
	switch text = strings.TrimPrefix(text, "\ufeff"); {
	case err != nil:
		return store.Prompt{}, err
	case strings.TrimSpace(text) == "":
		return store.Prompt{}, api.Errorf(api.CodeInvalid, "The prompt is empty.").Then("Say what the agent is to do.")
	case max(len(text), len(agent.AsText(text))-len("Prompt:  ")) > api.MaxPrompt:
		return store.Prompt{}, api.Errorf(api.CodeTooLarge, "A prompt can hold %d KB at most.", api.MaxPrompt>>10).
			Then("Put the long part in a file, and name that.")
	case record.Agent != agent.Shell && !record.BuiltIn && definition.Prompt == nil:
		return store.Prompt{}, api.Errorf(api.CodeInvalid, "Paddock does not know how to give %s a prompt.", definition.Title).
			Then(`Add "prompt" to its agent.json, or type in its terminal.`)
	}
	return store.Prompt{Text: text, Chat: record.BuiltIn || record.Agent == agent.Shell}, nil
}

// afresh makes a prompt ready for a try.
func afresh(prompt store.Prompt) store.Prompt {
	prompt.ID, prompt.Since, prompt.Failure, prompt.Stalled = launch.NewID(), time.Now().UTC(), "", false
	return prompt
}

func summary(text string) string { return fmt.Sprintf("%.500s", strings.TrimSpace(text)) }

// New implements sandbox.Feature. A shell has no agent to start, so there the prompt only says what the sandbox is for.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	if request.Prompt == "" {
		return nil
	}
	prompt, err := newPrompt(request.Prompt, *record)
	if record.FirstPrompt = summary(prompt.Text); record.BuiltIn || record.Agent != agent.Shell {
		record.Prompts = []store.Prompt{afresh(prompt)}
	}
	return err
}

// Tell stores the agent's next prompt, and starts the sandbox if it is stopped. It does not wait for the agent.
func (f *Feature) Tell(ctx context.Context, text string) (api.Sandbox, error) {
	record := f.Sandbox.Record()
	prompt, err := newPrompt(text, record)
	if err != nil {
		return api.Sandbox{}, err
	}
	if prompt.Chat && !record.BuiltIn {
		if conversations, err := f.Sandbox.Manager.Chat.List(record.Name); len(conversations) == 0 {
			return api.Sandbox{}, cmp.Or(err, errNoAgent(record.Name))
		}
	}
	return f.add(ctx, prompt)
}

func errNoAgent(name string) error {
	return api.Errorf(api.CodeInvalid, "The sandbox %s has only a shell, and no agent.", name).
		Then("Begin a conversation with the built-in agent with `paddock chat %s`, or run a command with `paddock exec`.", name)
}

// StartAgent has the terminal agent started, once it has no turn. With no arguments, one that runs is left alone.
func (f *Feature) StartAgent(ctx context.Context, args []string) (api.Sandbox, error) {
	switch joined := strings.Join(args, " "); {
	case f.Sandbox.Record().Agent == agent.Shell:
		return api.Sandbox{}, errNoAgent(f.Sandbox.Name)
	case len(joined) > api.MaxPrompt || strings.Contains(joined, "\x00"):
		return api.Sandbox{}, api.Errorf(api.CodeInvalid, "An agent's arguments can hold %d KB of text at most.", api.MaxPrompt>>10).
			Then("Put the long part in a file, and name that.")
	}
	return f.add(ctx, store.Prompt{Args: args})
}

// Retry goes on with what has failed: the set-up, a prompt that the agent did not take, or the last turn.
func (f *Feature) Retry(ctx context.Context) (api.Sandbox, error) {
	record, status := f.Sandbox.Record(), f.Sandbox.Describe().AgentStatus
	switch {
	case !status.Unfinished():
		return api.Sandbox{}, api.Errorf(api.CodeConflict, "The agent of %s has no turn that failed.", record.Name).
			Then("Give it a prompt with `paddock tell %s TEXT`.", record.Name)
	case len(record.Prompts) == 0 && record.LastPrompt == "":
		return api.Sandbox{}, api.Errorf(api.CodeConflict, "Paddock does not know the last prompt of %s.", record.Name).
			Then("Give it again with `paddock tell %s TEXT`.", record.Name)
	case len(record.Prompts) == 0:
		prompt, err := newPrompt(record.LastPrompt, record)
		if err != nil {
			return api.Sandbox{}, err
		}
		prompt.Chat = record.StatusOf != store.Terminals
		return f.add(ctx, prompt)
	case setupFailed(record):
		if _, err := sandbox.Of[*setup.Feature](f.Sandbox).Steer(api.RetrySetup); err != nil {
			return api.Sandbox{}, err
		}
	}
	return f.add(ctx)
}

func setupFailed(record store.Sandbox) bool {
	return record.Setup.HoldsAgent && !record.Setup.Pending()
}

// add also tries again a prompt that has failed. Arguments that have failed would again, so what is added takes their place.
func (f *Feature) add(ctx context.Context, added ...store.Prompt) (api.Sandbox, error) {
	s := f.Sandbox
	defer s.Awake.Hold()()
	if s.Status().Pause == nil { // only the person lets it run above its cap
		if _, err := s.Start(ctx); err != nil {
			return api.Sandbox{}, err
		}
	}
	var full error
	err := s.Save(func(r *store.Sandbox) {
		queue := slices.Clone(r.Prompts)
		if len(queue) > 0 && queue[0].Failure != "" {
			if queue[0] = afresh(queue[0]); queue[0].Text == "" && len(added) > 0 {
				queue = queue[1:]
			}
		}
		if len(queue)+len(added) > api.MaxQueuedPrompts {
			full = api.Errorf(api.CodeTooLarge, "%d prompts wait for the agent of %s already.", len(queue), s.Name).
				Then("Wait for it with `paddock wait %s`, or drop them with `paddock tell %[1]s --clear`.", s.Name)
			return
		}
		for _, prompt := range added {
			queue, r.FirstPrompt = append(queue, afresh(prompt)), cmp.Or(r.FirstPrompt, summary(prompt.Text))
		}
		r.Prompts = queue
	})
	f.wake(s.Status().Link)
	return s.Describe(), cmp.Or(err, full)
}

// Clear drops the prompts that wait.
func (f *Feature) Clear(ctx context.Context) (api.Sandbox, error) {
	s := f.Sandbox
	if err := s.Save(func(r *store.Sandbox) { r.Prompts = nil }); err != nil {
		return api.Sandbox{}, err
	}
	f.withdraw(ctx)
	return s.Describe(), nil
}

// Describe counts a prompt that waits as a turn, so that whoever has given one never sees the end of the turn before.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	record := status.Record
	if described.Prompt = record.FirstPrompt; len(record.Prompts) == 0 || status.State == api.Unreachable {
		return
	}
	next := record.Prompts[0]
	now := api.AgentStatus{State: api.AgentWorking, Since: next.Since, Activity: "starting"}
	fail := func(reason string) {
		now = api.AgentStatus{State: api.AgentFinished, Since: next.Since, Outcome: api.AgentFailed, Reason: reason}
	}
	switch {
	case described.AgentStatus.Busy():
		now = *described.AgentStatus
	case next.Failure != "":
		fail(next.Failure)
	case status.State == api.Stopped || status.State == api.Failed:
		fail(cmp.Or(status.Reason, record.StopNote, "The sandbox stopped before the agent took its prompt."))
	case setupFailed(record):
		fail("The set-up failed. " + record.Setup.Reason)
	case next.Stalled:
		now.State, now.Activity, now.Reason = api.AgentWaiting, "", "It has not taken its prompt, and may be asking for a login."
	case record.Setup.HoldsAgent:
		now.Activity = "setting up the project"
	}
	if now.State == api.AgentWorking && f.Sandbox.HasCard() {
		now.State = api.AgentWaiting
	}
	now.Queued = len(record.Prompts)
	described.AgentStatus = &now
}
