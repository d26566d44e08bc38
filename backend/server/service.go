package server

import (
	"context"
	"slices"

	"paddock/assets/rules"
	"paddock/backend/api"
	"paddock/backend/store"
)

// clientKind keeps a caller's own words out of the log and the state.
func clientKind(claimed string) string {
	if slices.Contains([]string{"window", "browser", "desktop", "tray", "notification", "cli", "mcp"}, claimed) {
		return claimed
	}
	return "api"
}

func (s *Server) routeService() {
	handle(s, "getState", "GET /v1/state", s.getState)
	handle(s, "getWebDoor", "GET /v1/web", func(context.Context, *none) (api.WebDoor, error) { return s.web.describe(), nil })
	handle(s, "issueTicket", "POST /v1/tickets", func(context.Context, *none) (api.Ticket, error) { return s.web.issueTicket(), nil })
	handle(s, "redeemTicket", "POST "+redeemPath, func(_ context.Context, in *body[api.Ticket]) (api.WebDoor, error) {
		return s.web.redeem(in.Body.Ticket)
	})
	handle(s, "changeSettings", "PATCH /v1/settings", s.changeSettings)
	perform(s, "quit", "POST /v1/quit", func(context.Context, *none) error { return s.Quit() })
}

func (s *Server) changeSettings(_ context.Context, in *body[api.ChangeSettings]) (api.Settings, error) {
	defer s.Notifier.Changed()
	var err error
	if in.Body.StarterRules {
		_, err = s.Approvals.AddRules(api.RulesFrom("", rules.Starter(), nil))
	}
	if err == nil && in.Body.Approval != "" {
		err = s.Store.Set(store.KeyApproval, in.Body.Approval)
	}
	if err == nil && in.Body.CleanOnQuit != "" {
		err = s.Store.Set(store.KeyCleanOnQuit, in.Body.CleanOnQuit)
	}
	if err == nil && in.Body.SetUp {
		err = s.Store.Set(store.KeySetUp, true)
	}
	if err != nil {
		return api.Settings{}, err
	}
	return s.Store.Settings()
}
