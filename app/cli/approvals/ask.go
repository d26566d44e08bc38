package approvals

import (
	"context"
	"errors"
	"fmt"
	"io"

	"paddock/app/cli/internal/card"
	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// askAboutEach goes through the requests that wait now. The flags of approve or deny are in given.
func askAboutEach(ctx context.Context, c *session.Session, given api.Answer) error {
	switch {
	case given.Always || len(given.Hosts) > 0:
		return exit.Usagef("--always, --rule and --host need a request's ID; see `%s approvals`", c.Paddock())
	case !c.In.Interactive || c.Out.JSON:
		return exit.Usagef("without a terminal, or with --json, name a request's ID; see `%s approvals`", c.Paddock())
	}
	waiting, err := c.Approvals(ctx)
	if err != nil {
		return err
	}
	defer c.NoteElsewhere(ctx, "approvals", func(there api.State) int { return len(there.Approvals) })
	if len(waiting) == 0 {
		return c.Out.Result(waiting, "Nothing is waiting.")
	}
	c.Out.Note("%d waiting. Enter alone leaves a request as it is.", len(waiting))
	for _, approval := range waiting {
		if err := askAbout(ctx, c, &card.Question{Approval: approval}, given); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func askAbout(ctx context.Context, c *session.Session, question *card.Question, given api.Answer) error {
	for {
		fmt.Fprint(c.Out.Stderr, "\n", describe.Card(question.Approval))
		answer, err := readAnswer(ctx, c, question, given)
		if err != nil || answer.Verdict == "" {
			return err
		}
		_, done, err := card.Send(ctx, c.Client, question.ID, answer)
		if err == nil {
			return c.Out.Result(nil, "%s", done)
		}
		if c.Out.Note("%s", visible.Text(err.Error())); api.HasCode(err, api.CodeNotFound) {
			return nil
		}
	}
}

// readAnswer returns no verdict for a request that is to wait on. Under deny, a yes denies and nothing allows.
func readAnswer(ctx context.Context, c *session.Session, question *card.Question, given api.Answer) (api.Answer, error) {
	if given.Verdict == api.Deny {
		if agreed, err := c.In.ConfirmRisk(ctx, "Deny it?"); !agreed {
			return api.Answer{}, err
		}
		var err error
		if given.Hosts = question.Hosts; given.Reason == "" {
			given.Reason, err = c.In.Line(ctx, "A reason for the agent, or Enter for none:")
		}
		return given, err
	}
	for {
		line, err := c.In.Line(ctx, question.Prompt())
		if err != nil || line == "" {
			return api.Answer{}, err
		}
		if answer, understood := question.Parse(line); understood {
			return answer, nil
		}
		if question.Widen(line) {
			fmt.Fprint(c.Out.Stderr, describe.Card(question.Approval))
		}
	}
}
