package chat

import (
	"context"
	"slices"
	"strings"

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

	open    api.Approval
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
	question := "Allow? y(es), n(o) [reason]: "
	if len(approval.Offers) > 0 || approval.Kind == api.KindNetwork {
		question = "Allow? y(es), a(lways), n(o) [reason]: "
	}
	replies := make(chan typed, 1)
	ctx, q.cancel = context.WithCancel(ctx)
	q.open, q.replies = approval, replies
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
	answer, understood := parseAnswer(reply.line)
	if !understood {
		q.ask(ctx, q.open)
		return true
	}
	answer.Hosts = q.open.Hosts
	answered, err := q.Answer(ctx, q.open.ID, answer)
	if err != nil {
		q.Out.Note("%s", visible.Text(err.Error()))
	}
	if err != nil && !api.HasCode(err, api.CodeNotFound) {
		q.ask(ctx, q.open)
	}
	if answered.Open != "" {
		q.Out.Note("Open this address in a browser: %s", visible.Text(answered.Open))
	}
	return true
}

// parseAnswer allows only on a word that stands alone: "a better way is…" is no yes.
func parseAnswer(line string) (answer api.Answer, understood bool) {
	word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch strings.ToLower(strings.TrimRight(word, ",.:")) {
	case "y", "yes":
		return api.Answer{Verdict: api.Allow}, rest == ""
	case "a", "always":
		return api.Answer{Verdict: api.Allow, Always: true}, rest == ""
	case "n", "no":
		return api.Answer{Verdict: api.Deny, Reason: strings.TrimSpace(rest)}, true
	}
	return answer, false
}
