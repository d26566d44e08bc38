package relay

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
)

const maxCardHosts = 20

// burst says which new hosts share a card.
type burst struct {
	quiet   time.Duration // a card shows once no host has come for this long,
	longest time.Duration // or at the latest this long after its first
	joins   time.Duration // a host that comes this soon after the last still joins it
}

var usualBurst = burst{quiet: 250 * time.Millisecond, longest: 1500 * time.Millisecond, joins: 3 * time.Second}

// card shows the questions of one burst. It gets a new id whenever it grows, and an
// id answers only the hosts that it showed, so that none slips in under a click.
type card struct {
	sandbox, requester string
	computer           bool // its hosts are ports of this computer, which are never mixed in with others
	questions          []*question
	editions           map[string]int // id → how many of the questions it showed
	id                 string         // the latest; empty until it shows
	opened, grown      time.Time
	unshownSince       time.Time
	timer              *time.Timer
}

// post puts a new question on a card. The caller holds q.mu.
func (q *Questions) post(asked *question, requester string) {
	now, computer := time.Now(), asked.target.Host == ComputerHost
	at := slices.IndexFunc(q.cards, func(c *card) bool {
		return c.sandbox == asked.sandbox && c.computer == computer && len(c.questions) < maxCardHosts && now.Sub(c.grown) < q.burst.joins
	})
	if at < 0 {
		at = len(q.cards)
		q.cards = append(q.cards, &card{
			sandbox: asked.sandbox, requester: requester, computer: computer, editions: map[string]int{}, opened: now,
		})
	}
	c := q.cards[at]
	if c.timer == nil || !c.timer.Stop() {
		c.unshownSince = now
	}
	c.questions, c.grown = append(c.questions, asked), now
	c.timer = time.AfterFunc(min(q.burst.quiet, q.burst.longest-now.Sub(c.unshownSince)), func() { q.show(c) })
}

func (q *Questions) show(c *card) {
	q.mu.Lock()
	if c.editions[c.id] < len(c.questions) {
		c.id = strings.ToLower(rand.Text()[:8])
		c.editions[c.id] = len(c.questions)
	}
	q.mu.Unlock()
	q.relay.changed()
}

// Cards lists what waits for a person.
func (q *Questions) Cards() (cards []api.Approval) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, c := range q.cards {
		var hosts []string
		for _, asked := range stillOpen(c.questions[:c.editions[c.id]]) {
			hosts = append(hosts, asked.target.String())
		}
		action, reason := "connect to a new host", "No rule names it. An allowed host can receive whatever the sandbox can read."
		switch {
		case len(hosts) == 0:
			continue
		case c.computer:
			action, reason = "connect to this computer", ComputerHost+" is this computer's own localhost, outside the sandbox."
		case len(hosts) > 1:
			action, reason = "connect to new hosts", "No rule names them. An allowed host can receive whatever the sandbox can read."
		}
		cards = append(cards, api.Approval{
			ID: c.id, Sandbox: c.sandbox, Location: api.Local, Kind: api.KindNetwork, Subject: strings.Join(hosts, ", "), Hosts: hosts,
			Requester: c.requester, Action: action, Reason: reason, CreatedAt: c.opened.UTC(),
		})
	}
	return cards
}

// Answer decides the hosts of a card, or those of them that the answer names. It is false for an id that is not waiting here.
func (q *Questions) Answer(id string, answer api.Answer, by string) (api.Answered, bool, error) {
	answered, waiting := api.Answered{Added: []api.Rule{}}, false
	var err error
	q.resolve(func(asked *question) bool {
		shown := slices.ContainsFunc(q.cards, func(c *card) bool { return slices.Contains(c.questions[:c.editions[id]], asked) })
		if waiting = waiting || shown; !shown || err != nil || len(answer.Hosts) > 0 && !slices.Contains(answer.Hosts, asked.target.String()) {
			return false
		}
		var rule api.HostRule
		if rule, err = q.relay.Rules.remember(asked.trafficKey, answer); err == nil {
			answered.Hosts = append(answered.Hosts, rule)
		}
		return err == nil
	}, func(asked *question) {
		reason := map[bool]string{false: "Until the sandbox stops.", true: "From now on."}[answer.Always]
		q.log(asked, outcomeOf(answer.Verdict), by, strings.TrimSpace(reason+" "+answer.Reason))
	})
	if waiting && err == nil && answered.Hosts == nil {
		err = api.Errorf(api.CodeInvalid, "None of those hosts waits on this card.").
			Then("Name them as `paddock approvals` shows them, with their ports.")
	}
	if answered.Hosts != nil {
		q.relay.Reconsider()
	}
	return answered, waiting, err
}
