package remote

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"paddock/backend/api"
	"paddock/backend/network/port"
)

// describePage words a card for a web page here, so that a server cannot pass it off as another.
func describePage(card *api.Approval) (usable bool) {
	page, err := port.ParsePage(card.Subject)
	card.Action, card.Reason, card.Accept, card.Refuse = "open a web page", page.Reason(), "Open in browser", "Dismiss"
	return err == nil && plainName.MatchString(card.ID) && plainName.MatchString(card.Sandbox)
}

// Answer allows or denies one of the remote's requests. The page to open is the one that the card showed, whatever the server says.
func (p *Peer) Answer(ctx context.Context, id string, answer api.Answer) (answered api.Answered, err error) {
	var address string
	if answer.Verdict == api.Allow {
		if address, err = p.preparePage(ctx, id); err != nil {
			return answered, err
		}
	}
	answer.Elsewhere = true
	err = p.Call(ctx, http.MethodPost, "/v1/local/approvals/"+url.PathEscape(id)+"/answer", answer, &answered)
	answered.Open = address
	return answered, err
}

// preparePage makes the ports that a card's page needs lead to its sandbox. Other cards have no address.
func (p *Peer) preparePage(ctx context.Context, id string) (address string, err error) {
	find := func() (api.Approval, bool) {
		cards := p.read().heard.State.Approvals
		if at := slices.IndexFunc(cards, func(card api.Approval) bool { return card.ID == id }); at >= 0 {
			return cards[at], true
		}
		return api.Approval{}, false
	}
	card, found := find()
	if !found && p.Refresh(ctx) == nil {
		card, _ = find()
	}
	if card.Kind != api.KindURL {
		return "", nil
	}
	page, err := port.ParsePage(card.Subject)
	if err != nil {
		return "", err
	}
	ports, err := p.runningPorts(ctx, card.Sandbox)
	if err != nil {
		return "", err
	}
	return ports.Prepare(page)
}
