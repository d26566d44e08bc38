package chat

import (
	"context"
	"slices"
	"strings"

	"paddock/app/cli/internal/card"
	"paddock/app/cli/internal/describe"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// questions puts a sandbox's waiting requests to the person, one at a time.
type questions struct {
	*chat
	shown   *transcript
	waiting []api.Approval
	told    map[string]bool

	open    card.Question
	replies chan typed // nil unless a question is open
	cancel  func()
}

type typed struct {
	line string
	err  error
}

// update takes back a question that was answered elsewhere, or whose card has changed.
func (q *questions) update(waiting []api.Approval) {
	q.waiting = waiting
	isOpen := func(a api.Approval) bool { return a.ID == q.open.ID && a.Subject == q.open.Subject }
	if q.replies != nil && !slices.ContainsFunc(waiting, isOpen) {
		q.withdraw()
	}
}

func (q *questions) withdraw() {
	if q.replies != nil {
		q.cancel()
		<-q.replies
		q.replies = nil
	}
}

// askNext waits for the call that a request belongs to, so that the two are printed in order.
func (q *questions) askNext(ctx context.Context) {
	for _, approval := range q.waiting {
		key := approval.ID + approval.Subject
		if q.replies != nil || q.told[key] || !q.shown.hasReached(approval) {
			continue
		}
		q.told[key] = true
		q.shown.aside("%s", strings.TrimSuffix(describe.Card(approval), "\n"))
		if q.keyboard == nil {
			q.Out.Note("Answer with `%s approve %s` or `%[1]s deny %[2]s`.", q.Paddock(), approval.ID)
			continue
		}
		q.ask(ctx, approval)
	}
}

func (q *questions) ask(ctx context.Context, approval api.Approval) {
	replies := make(chan typed, 1)
	ctx, q.cancel = context.WithCancel(ctx)
	q.open, q.replies = card.Question{Approval: approval}, replies
	question := q.open.Prompt() + " "
	go func() {
		line, err := q.keyboard.ask(ctx, question)
		replies <- typed{line, err}
	}()
}

// answer reports false if the person would rather stop the turn.
func (q *questions) answer(ctx context.Context, reply typed) bool {
	q.cancel()
	if q.replies = nil; reply.err != nil {
		return false
	}
	answer, understood := q.open.Parse(reply.line)
	if q.open.Widen(reply.line) {
		q.shown.aside("%s", strings.TrimSuffix(describe.Card(q.open.Approval), "\n"))
	}
	if !understood {
		q.ask(ctx, q.open.Approval)
		return true
	}
	answered, err := q.Answer(ctx, q.open.ID, answer)
	if err != nil {
		q.Out.Note("%s", visible.Text(err.Error()))
	}
	if err != nil && !api.HasCode(err, api.CodeNotFound) {
		q.ask(ctx, q.open.Approval)
	}
	if answered.Open != "" {
		q.Out.Note("Open this address in a browser: %s", visible.Text(answered.Open))
	}
	return true
}
