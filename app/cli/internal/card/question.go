// Package card puts waiting requests to the person in a terminal, and sends the answers.
package card

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

// Question is a card while the person makes up their mind. The first choice of each offer is the one that "always" would add.
type Question struct{ api.Approval }

// Prompt names the answers that the card takes.
func (q *Question) Prompt() string {
	always, never := "", ""
	switch {
	case q.Kind == api.KindNetwork:
		always, never = "a(lways), ", ", never"
	case slices.ContainsFunc(q.Offers, func(offer api.Offer) bool { return len(offer.Choices) > 1 }):
		if always = "a(lways), w(iden), "; len(q.Offers) > 1 {
			always = "a(lways), w(iden) [rule's number], "
		}
	case len(q.Offers) > 0:
		always = "a(lways), "
	}
	return "Allow? y(es), " + always + "n(o) [reason]" + never + ":"
}

// Parse allows only on a word that stands alone: "a better way is…" is no yes.
func (q *Question) Parse(line string) (answer api.Answer, understood bool) {
	word, rest := firstWord(line)
	answer = api.Answer{Verdict: api.Allow, Hosts: q.Hosts} // not those that have joined the card since it was shown
	switch word {
	case "y", "yes":
		return answer, rest == ""
	case "a", "always":
		answer.Always = true
		for _, offer := range q.Offers {
			answer.Rules = append(answer.Rules, offer.Choices[0])
		}
		return answer, rest == ""
	case "n", "no":
		answer.Verdict, answer.Reason = api.Deny, rest
		return answer, true
	case "never":
		answer.Verdict, answer.Always = api.Deny, true
		return answer, rest == "" && q.Kind == api.KindNetwork
	}
	return api.Answer{}, false
}

// Widen reports whether a line asks for wider rules. If so it moves all offers, or the one that it numbers, on to the next choice.
func (q *Question) Widen(line string) (asked bool) {
	word, number := firstWord(line)
	if word != "w" && word != "widen" {
		return false
	}
	q.Offers = slices.Clone(q.Offers)
	for i, offer := range q.Offers {
		if number == "" || number == strconv.Itoa(i+1) {
			q.Offers[i].Choices, asked = slices.Concat(offer.Choices[1:], offer.Choices[:1]), true
		}
	}
	return asked
}

func firstWord(line string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimSpace(line), " ")
	return strings.ToLower(strings.TrimRight(word, ",.:")), strings.TrimSpace(rest)
}

// Send answers a request, opens the web page that it allows, and says what was done.
func Send(ctx context.Context, holder *client.Client, id string, answer api.Answer) (answered api.Answered, done string, err error) {
	if answered, err = holder.Answer(ctx, id, answer); err != nil {
		return answered, "", err
	}
	if done = "Denied."; answer.Verdict == api.Allow {
		done = "Allowed."
	}
	for _, rule := range answered.Added {
		done += "\nAdded the rule: " + visible.Text(rule.Pattern)
	}
	for _, rule := range answered.Hosts {
		lasts := "from now on"
		if rule.Origin == api.OriginAnswer {
			lasts = "until the sandbox stops"
		}
		done += "\n" + visible.Text(rule.Host) + ": " + lasts
	}
	if answered.Open != "" {
		done = "Open this address in a browser on this computer:\n"
		if client.OpenBrowser(answered.Open) == nil {
			done = "Opening your browser. If nothing happens, use this address:\n"
		}
		done += visible.Text(answered.Open)
	}
	return answered, done, nil
}
