package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/store"
)

func (s *Server) routeApprovals() {
	type answer struct {
		ID     string `path:"id"`
		Client string `header:"X-Paddock-Client"`
		Body   api.Answer
	}
	type ruleID struct {
		ID int64 `path:"id"`
	}
	type activityQuery struct {
		Sandbox string `query:"sandbox"`
		Search  string `query:"search" maxLength:"1000"`
		Before  int64  `query:"before" doc:"Only entries with a smaller id."`
		Limit   int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	}
	handle(s, "listApprovals", "GET "+local+"/approvals", func(ctx context.Context, _ *none) ([]api.Approval, error) {
		return forDevice(ctx, s, s.Approvals.Waiting(), approvalOrigin), nil
	})
	handle(s, "answerApproval", "POST "+local+"/approvals/{id}/answer", func(_ context.Context, in *answer) (api.Answered, error) {
		return s.Approvals.Answer(in.ID, in.Body, clientKind(in.Client))
	})
	handle(s, "listRules", "GET "+local+"/rules", func(context.Context, *none) ([]api.Rule, error) { return s.Approvals.CheckedRules(), nil })
	handle(s, "addRule", "POST "+local+"/rules", s.addRule)
	perform(s, "deleteRule", "DELETE "+local+"/rules/{id}", func(_ context.Context, in *ruleID) error { return s.Approvals.DeleteRule(in.ID) })
	handle(s, "tryCommand", "POST "+local+"/rules/try", func(_ context.Context, in *body[api.TryCommand]) (api.Decision, error) {
		sandbox, err := s.scope(in.Body.Sandbox)
		if err != nil {
			return api.Decision{}, err
		}
		undoable := true // the global rules are tried as in an ordinary container
		if found, err := s.Sandboxes.Find(sandbox.Name); err == nil {
			undoable = found.Undoable()
		}
		return s.Approvals.Try(sandbox, in.Body.Command, undoable)
	})
	handle(s, "listActivity", "GET "+local+"/activity", func(ctx context.Context, in *activityQuery) ([]api.Activity, error) {
		// Names ignore case. One that is unknown stays as it is, since entries outlive their sandbox.
		if sandbox, err := s.scope(in.Sandbox); err == nil {
			in.Sandbox = sandbox.Name
		}
		query := store.ActivityQuery{Sandbox: in.Sandbox, Search: in.Search, Before: in.Before, Limit: in.Limit}
		if sandbox, err := s.Sandboxes.Get(in.Sandbox); err == nil {
			query.Since = sandbox.CreatedAt // earlier entries are those of a removed one with the same name
		}
		entries, err := s.Approvals.Activity(query)
		return forDevice(ctx, s, entries, activityOrigin), err
	})
}

func (s *Server) addRule(_ context.Context, in *body[api.Rule]) (rule api.Rule, err error) {
	rule = in.Body
	sandbox, err := s.scope(rule.Sandbox)
	if err != nil {
		return rule, err
	}
	rule.Sandbox = sandbox.Name
	added, err := s.Approvals.AddRules([]api.Rule{rule})
	if err != nil {
		return rule, err
	}
	return added[0], nil
}

// scope finds the sandbox that rules are for. The empty name stands for all containers, in allowlist mode.
func (s *Server) scope(name string) (api.Sandbox, error) {
	if name == "" {
		return api.Sandbox{Isolation: api.Container, Approval: api.Allowlist}, nil
	}
	return s.Sandboxes.Get(name)
}
