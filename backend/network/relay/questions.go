package relay

import (
	"context"
	"slices"
	"sync"
	"time"

	"paddock/backend/api"
)

const (
	// A connection waits this long for an answer.
	askPatience = 10 * time.Minute
	// A card stays this long after its last connection gave up, so that a client which retries raises no new one.
	askLinger    = 30 * time.Second
	maxQuestions = 100 // for each sandbox
)

// question is a host that waits for a person, for any number of connections.
type question struct {
	trafficKey
	grant   func() Grant
	waiters int
	over    bool
	done    chan struct{} // closed once over
}

// Questions are the hosts that wait, and the cards that show them.
type Questions struct {
	// Unattended, if set, says whether nobody answers for a sandbox. Set it before the relay is used.
	Unattended func(sandbox string) bool

	relay   *Relay
	unasked unasked
	// Fields, so that tests need not wait.
	linger time.Duration
	burst  burst

	mu    sync.Mutex // guards cards and all that they hold
	cards []*card
}

// wait returns once a rule speaks about a target, or nobody has answered in time.
func (q *Questions) wait(ctx context.Context, grant func() Grant, target Target) {
	if q.denyUnattended(grant, target) {
		return
	}
	asked := q.join(grant, target)
	if asked == nil {
		return
	}
	select {
	case <-asked.done:
		return
	case <-time.After(askPatience):
	case <-ctx.Done():
		select {
		case <-asked.done:
			return
		case <-time.After(q.linger):
		}
	}
	q.mu.Lock()
	asked.waiters--
	q.mu.Unlock()
	q.resolve(func(other *question) bool { return other.waiters == 0 }, func(gone *question) {
		q.log(gone, api.Withdrawn, "nobody", "The program gave up before there was an answer.")
	})
}

// join finds or makes the question about a target. It returns nil if there is none to wait for.
func (q *Questions) join(grant func() Grant, target Target) *question {
	granted := grant()
	q.mu.Lock()
	defer q.mu.Unlock()
	// Under the lock, or an answer could slip between the first decision and the question.
	if q.relay.Rules.decide(granted, target).verdict != api.Ask {
		return nil
	}
	wanted, open := trafficKey{granted.Sandbox, target}, 0
	for _, asked := range q.open() {
		if asked.trafficKey == wanted {
			asked.waiters++
			return asked
		}
		if asked.sandbox == wanted.sandbox {
			open++
		}
	}
	if open >= maxQuestions {
		return nil
	}
	asked := &question{trafficKey: wanted, grant: grant, waiters: 1, done: make(chan struct{})}
	q.post(asked, granted.Requester)
	return asked
}

func (q *Questions) open() (open []*question) {
	for _, c := range q.cards {
		open = append(open, stillOpen(c.questions)...)
	}
	return open
}

func stillOpen(questions []*question) []*question {
	return slices.DeleteFunc(slices.Clone(questions), func(asked *question) bool { return asked.over })
}

// resolve ends the questions that match, and clears away the cards that have none left.
func (q *Questions) resolve(match func(*question) bool, each func(*question)) {
	q.mu.Lock()
	ended := slices.DeleteFunc(q.open(), func(asked *question) bool { return !match(asked) })
	for _, asked := range ended {
		asked.over = true
		close(asked.done)
	}
	q.cards = slices.DeleteFunc(q.cards, func(c *card) bool { return len(stillOpen(c.questions)) == 0 })
	q.mu.Unlock()
	for _, asked := range ended {
		each(asked)
		q.relay.changed()
	}
}

// reconsider ends the questions that a rule or a mode now answers.
func (q *Questions) reconsider() {
	q.mu.Lock()
	open := q.open()
	q.mu.Unlock()
	decided := map[*question]decision{}
	for _, asked := range open {
		granted := asked.grant()
		if d := q.relay.Rules.decide(granted, asked.target); d.verdict != api.Ask {
			decided[asked] = d
		} else if q.isUnattended(asked.sandbox) {
			decided[asked] = decision{verdict: api.Deny, rule: api.UnattendedMode}
		}
	}
	q.resolve(func(asked *question) bool { return decided[asked].verdict != "" }, func(asked *question) {
		q.log(asked, outcomeOf(decided[asked].verdict), decided[asked].rule, "")
	})
}

// withdraw ends the questions of a sandbox whose link has ended.
func (q *Questions) withdraw(sandbox string) {
	q.resolve(func(asked *question) bool { return asked.sandbox == sandbox }, func(asked *question) {
		q.log(asked, api.Withdrawn, "nobody", "The sandbox stopped before there was an answer.")
	})
}

func (q *Questions) log(asked *question, outcome api.Outcome, by, reason string) {
	q.relay.log(api.Activity{
		Sandbox: asked.sandbox, Kind: api.KindNetwork, Subject: asked.target.String(), Requester: asked.grant().Requester,
		Outcome: outcome, DecidedBy: by, Reason: reason,
	})
}
