package agents

import (
	"context"
	"io"
	"slices"
	"time"

	"paddock/backend/agent"
	"paddock/backend/link"
	"paddock/backend/sandbox"
)

const loginTimeout = 5 * time.Second

// CheckLogins keeps a stored key from taking the place of an agent's login, which would change who bills the person.
// It asks the sandbox only about agents that have such a key. With no answer, the last one stands.
func (f *Feature) CheckLogins(ctx context.Context, l *sandbox.Link) {
	s := f.Sandbox
	if !s.Can().Contain {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	var loggedIn []string
	for _, definition := range agent.Around(s.Record().Agent) {
		if definition.Key == nil || definition.Key.LoggedIn == "" || !f.place().Has(definition.Key.Env) {
			continue
		}
		code, err := l.Script(ctx, link.Run{Argv: []string{"sh", "-c", definition.Key.LoggedIn}}, io.Discard)
		if err != nil {
			return
		}
		if code == 0 {
			loggedIn = append(loggedIn, definition.ID)
		}
	}
	before, _ := f.loggedIn.Swap(loggedIn).([]string)
	if !slices.Equal(before, loggedIn) {
		f.Rewrite()
		s.MarkStale() // for the settings that the guest writes
	}
}
