package history

import (
	"context"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// scope is what changes and diff are asked about.
type scope struct {
	*session.Session
	cmd     *cobra.Command
	sandbox api.Sandbox
	since   string
	number  int
	ignored *bool
}

func scopeFlags(c *session.Session, cmd *cobra.Command) *scope {
	s := &scope{Session: c, cmd: cmd, ignored: ignoredFlag(cmd)}
	cmd.Flags().StringVar(&s.since, "since", "",
		"a checkpoint's `ID`; by default, the start of the last turn that changed a file, and in a copy all that is not applied")
	cmd.Flags().IntVar(&s.number, "turn", 0, "only the agent's turn `N`, from 1; -1 is the last")
	cmd.MarkFlagsMutuallyExclusive("since", "turn")
	return s
}

// open finds the sandbox, and returns the checkpoints to compare. Either is empty for the default.
func (s *scope) open(ctx context.Context, name string) (turn api.Turn, err error) {
	if err := needIDs(s.cmd, "since"); err != nil {
		return turn, err
	}
	if s.sandbox, err = s.Sandbox(ctx, name); err != nil || !s.cmd.Flags().Changed("turn") {
		return api.Turn{Since: s.since}, err
	}
	turns, err := s.Turns(ctx, s.sandbox.Name)
	if err != nil {
		return turn, err
	}
	if s.number < 0 && -s.number <= len(turns) {
		s.number += len(turns) + 1
	}
	if turn, err = api.TurnAt(turns, s.number); err == nil && !s.Out.JSON {
		s.Out.Note("Turn %d of %d: %s", turn.Number, len(turns), visible.Text(turn.Prompt))
	}
	return turn, err
}
