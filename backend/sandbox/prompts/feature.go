// Package prompts keeps the prompts that wait for a sandbox's agent, and hands them over one at a time.
package prompts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine/launch"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Feature is one sandbox's queue of prompts.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
}

func newPrompt(text string) (store.Prompt, error) {
	switch text = strings.TrimPrefix(text, "\ufeff"); {
	case strings.TrimSpace(text) == "":
		return store.Prompt{}, api.Errorf(api.CodeInvalid, "The prompt is empty.").Then("Say what the agent is to do.")
	case len(text) > api.MaxPrompt:
		return store.Prompt{}, api.Errorf(api.CodeTooLarge, "A prompt can hold %d KB at most.", api.MaxPrompt>>10).
			Then("Put the long part in a file, and name that.")
	}
	return store.Prompt{ID: launch.NewID(), Text: text}, nil
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	if request.Prompt == "" {
		return nil
	}
	prompt, err := newPrompt(request.Prompt)
	record.FirstPrompt, record.Prompts = fmt.Sprintf("%.500s", prompt.Text), []store.Prompt{prompt}
	return err
}

// Tell stores the agent's next prompt, and starts the sandbox if it is stopped. It does not wait for the agent.
func (f *Feature) Tell(ctx context.Context, text string) (api.Sandbox, error) {
	s := f.Sandbox
	prompt, err := newPrompt(text)
	if err == nil {
		_, err = s.Start(ctx)
	}
	if err == nil {
		err = s.Save(func(r *store.Sandbox) { r.Prompts = append(slices.Clone(r.Prompts), prompt) })
	}
	return s.Describe(), err
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	described.Prompt = status.Record.FirstPrompt
}
