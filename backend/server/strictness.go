package server

import (
	"context"
	"slices"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
)

// keepStrict makes a new sandbox on a remote no freer than one here would be: it gets the stricter
// of the two default modes, unless the request names one, and this computer's global deny patterns.
func (s *Server) keepStrict(ctx context.Context, request *api.CreateSandbox) error {
	for _, rule := range s.Approvals.Rules() {
		if rule.Sandbox == "" && rule.Effect == api.Deny && !rule.Exact && policy.CheckRule(rule) == nil {
			request.Deny = append(request.Deny, rule.Pattern)
		}
	}
	here, err := s.Store.Settings()
	if err != nil || request.Approval != "" || request.Isolation == api.Host || here.Approval == api.AllowAlways {
		return err
	}
	// What was last heard may be out of date.
	if err := peerOf(ctx).Refresh(ctx); err != nil {
		return err
	}
	if !here.Approval.StricterThan(peerOf(ctx).Describe().Settings.Approval) {
		return nil
	}
	request.Approval = here.Approval
	if choice := request.FromFolder; choice != nil && choice.Settings.Approval.StricterThan(here.Approval) {
		request.Approval = choice.Settings.Approval
	}
	// The mode comes with the rule that makes it bearable here.
	isEveryday := func(rule api.Rule) bool { return rule.Sandbox == "" && rule.Pattern == policy.Everyday }
	if slices.ContainsFunc(s.Approvals.Rules(), isEveryday) && !slices.Contains(request.Allow, policy.Everyday) {
		request.Allow = append(request.Allow, policy.Everyday)
	}
	return nil
}
