package server

import (
	"context"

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
	if here.Approval.StricterThan(peerOf(ctx).Describe().Settings.Approval) {
		request.Approval = here.Approval
	}
	return nil
}
