package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/engine/doctor"
	"paddock/backend/folder/share"
	"paddock/backend/sandbox/caps"
)

func (s *Server) routeSetUp() {
	type engineQuery struct {
		Endpoint string `query:"endpoint"`
	}
	type machineQuery struct {
		Endpoint  string        `query:"endpoint"`
		Isolation api.Isolation `query:"isolation" enum:"container,host"`
	}
	type folderQuery struct {
		Prefix string `query:"prefix" maxLength:"4096"`
	}
	handle(s, "runChecks", "GET "+local+"/checks", func(ctx context.Context, in *engineQuery) ([]api.Check, error) {
		return append(s.Checker.Run(ctx, in.Endpoint), s.recoveryChecks()...), nil
	})
	handle(s, "getMachine", "GET "+local+"/machine", func(ctx context.Context, in *machineQuery) (api.Machine, error) {
		return caps.Machine(ctx, s.Sandboxes.Engines, in.Isolation, in.Endpoint)
	})
	handle(s, "completeFolder", "GET "+local+"/folders", func(_ context.Context, in *folderQuery) ([]string, error) {
		return share.Complete(in.Prefix), nil
	})
	handle(s, "setUpImage", "POST "+local+"/jobs", func(ctx context.Context, in *body[api.SetUpImage]) (api.Job, error) {
		return s.Images.SetUp(ctx, in.Body)
	})
	handle(s, "applyRemedy", "POST "+local+"/remedies", func(ctx context.Context, in *body[api.ApplyRemedy]) (api.Job, error) {
		return s.Checker.Apply(ctx, in.Body)
	})
	perform(s, "cancelJob", "POST "+local+"/jobs/{id}/cancel", func(_ context.Context, in *byID) error {
		if s.Checker.Cancel(in.ID) {
			return nil
		}
		return s.Images.Cancel(in.ID)
	})
	handle(s, "getReport", "GET "+local+"/report", func(ctx context.Context, in *engineQuery) (api.Report, error) {
		records, err := s.Store.Sandboxes()
		if err != nil { // without them, their variables could not be kept out
			return api.Report{}, err
		}
		secrets := append(s.Vault.Values(), s.web.describe().Token)
		return s.Checker.Report(ctx, in.Endpoint, doctor.Subject{
			Service: s.Service, Sandboxes: s.Sandboxes.List(), Records: records, Secrets: secrets,
		}), nil
	})
}
