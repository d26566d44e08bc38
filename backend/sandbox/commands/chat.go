package commands

import (
	"context"
	"sync"

	"paddock/backend/api"
)

// chatSource stands for the built-in agent where an agent's id is asked for.
const chatSource = "chat"

var errTurnCut = api.Errorf(api.CodeLost, "The sandbox stopped, or its connection broke, in the middle of this turn.").
	Then("Once it runs, send a message to carry on.")

// chatTurns counts the built-in agent's turns in a sandbox. Those that overlap are one turn of its history.
type chatTurns struct {
	mu    sync.Mutex // is held while a turn's checkpoint is taken
	count int
}

// BeginTurn takes the checkpoint before a turn of the built-in agent, and end takes the one after.
// The turn's context ends when the sandbox stops. A checkpoint that fails holds up its first tool.
func (f *Feature) BeginTurn(ctx context.Context, prompt string) (turn context.Context, end func(), err error) {
	s := f.Sandbox
	l, release, err := s.Use(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := f.Setup.Holds(chatSource); err != nil {
		release()
		return nil, nil, err
	}
	turn, cancel := l.While(ctx, errTurnCut)
	f.chat.mu.Lock()
	defer f.chat.mu.Unlock()
	if f.chat.count++; f.chat.count == 1 {
		_ = f.History.Work().TurnStarts(s.Context(), prompt)
	}
	return turn, func() {
		defer release()
		cancel()
		f.chat.mu.Lock()
		defer f.chat.mu.Unlock()
		if f.chat.count--; f.chat.count == 0 && !s.Status().Removed {
			_ = f.History.Work().TurnEnds(s.Context())
		}
	}, nil
}
