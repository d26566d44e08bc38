package relay

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

// card waits until the newest card shows that many hosts, or for 0 until there is none.
func (r *rig) card(hosts int) api.Approval {
	for {
		cards := append([]api.Approval{{}}, r.relay.Questions.Cards()...)
		if newest := cards[len(cards)-1]; len(newest.Hosts) == hosts {
			return newest
		}
		<-r.news
	}
}

func (r *rig) answer(id string, answer api.Answer) api.Answered {
	r.Helper()
	answered, there, err := r.relay.Questions.Answer(id, answer, "you")
	if !there || err != nil {
		r.Fatal(there, err)
	}
	return answered
}

// get starts a request as a program that knows of no proxy, and returns the wait for its reply.
func (r *rig) get(to link.Destination) func() string {
	pipe := r.direct(to)
	fmt.Fprint(pipe, "GET / HTTP/1.0\r\nHost: x\r\n\r\n")
	return func() string {
		defer pipe.Close()
		reply, _ := io.ReadAll(pipe)
		return string(reply)
	}
}

func (r *rig) waiters() (count int) {
	r.relay.Questions.mu.Lock()
	defer r.relay.Questions.mu.Unlock()
	for _, asked := range r.relay.Questions.open() {
		count += asked.waiters
	}
	return count
}

func TestTwentyConnectionsShareOneCard(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	var fetches sync.WaitGroup
	for range 20 {
		fetches.Go(func() {
			if got := r.do(request("https://new.example.com")); got.status != http.StatusOK {
				t.Errorf("%+v", got)
			}
		})
	}
	for r.waiters() < 20 {
		time.Sleep(time.Millisecond)
	}
	card := r.card(1)
	if len(r.relay.Questions.Cards()) != 1 || card.Sandbox != "box" || card.Subject != "new.example.com:443" {
		t.Errorf("%+v", r.relay.Questions.Cards())
	}
	r.answer(card.ID, api.Answer{Verdict: api.Allow})
	fetches.Wait()
	if _, there, _ := r.relay.Questions.Answer(card.ID, api.Answer{Verdict: api.Deny}, "you"); there || len(take(r, &r.log)) != 1 {
		t.Error("a card must be answered, and logged, once")
	}
}

func TestNoHostSlipsInUnderAClick(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	seen := r.get("seen.example:80")
	read := r.card(1)
	unseen := r.get("unseen.example:80")
	grown := r.card(2)
	if answered := r.answer(read.ID, api.Answer{Verdict: api.Allow}); len(answered.Hosts) != 1 || !strings.Contains(seen(), "200 OK") {
		t.Errorf("%+v", answered)
	}
	if _, _, err := r.relay.Questions.Answer(grown.ID, api.Answer{Verdict: api.Allow, Hosts: []string{"seen.example:80"}}, "you"); err == nil {
		t.Error("an answer for no waiting host was taken")
	}
	r.answer(r.card(1).ID, api.Answer{Verdict: api.Deny, Reason: "not\r\nX-That: one"})
	if got := unseen(); !strings.HasPrefix(got, "HTTP/1.1 403 Paddock blocked unseen.example:80: the user denied it (not  X-That: one).") {
		t.Errorf("got %q", got)
	}
}

func TestComputersPortsGetACardOfTheirOwn(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	r.get("a.example:80")
	r.get("b.example:80")
	r.card(2)
	r.get(ComputerHost + ":5432")
	if card := r.card(1); card.Action != "connect to this computer" {
		t.Errorf("%+v", card)
	}
}

func TestRuleOrModeDecidesWhatWaits(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	byRule, byMode := r.get("a.example:80"), r.get("b.test:80")
	r.card(2)
	r.rule(api.Allow, "*.example")
	r.become(api.NetNone)
	if r.card(0); !strings.Contains(byMode(), "has no network") {
		t.Error("the mode did not refuse it")
	}
	byRule()
	if log := take(r, &r.log); len(log) != 2 || log[0].DecidedBy != "rule “*.example”" || log[1].Outcome != api.Denied {
		t.Errorf("%+v", log)
	}
}

func TestCardGoesWhenItsProgramGivesUp(t *testing.T) {
	r := newRig(t, witness)
	r.relay.Questions.linger = 0
	r.become(api.NetAsk)
	pipe := r.direct("a.example:22")
	r.card(1)
	pipe.Abort()
	r.card(0)
}

func TestFloodOfNewHostsIsRefused(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	for i := range maxQuestions {
		r.get(link.Destination(fmt.Sprintf("host%d.example:80", i)))
	}
	for r.waiters() < maxQuestions {
		time.Sleep(time.Millisecond)
	}
	if got := r.get("more.example:80")(); !strings.Contains(got, "403") {
		t.Errorf("got %q", got)
	}
	r.relay.Questions.withdraw("box")
	r.card(0)
}

func TestRemovedSandboxLeavesNothingInTheLog(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	r.get("late.example:80")
	r.card(1)
	r.relay.End("box")
	for len(r.relay.openVisits()) > 0 {
		time.Sleep(time.Millisecond)
	}
	if got := must(r.relay.Traffic.List("box")); len(got) > 0 {
		t.Errorf("%+v", got)
	}
}
