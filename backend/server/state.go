package server

import (
	"context"
	"slices"

	"paddock/backend/api"
)

// merged is the state that this computer's clients see: its own, and its remotes'.
func (s *Server) merged() (api.State, error) {
	state, err := s.state()
	state.Jobs = slices.Clone(state.Jobs)
	for i, job := range state.Jobs {
		if job.Location == "" {
			state.Jobs[i].Location = api.Local
		}
	}
	state.Devices = s.Devices.Paired.Devices()
	state.Jobs = append(state.Jobs, s.RemoteCopies.Jobs()...)
	s.Remotes.Merge(&state)
	return state, err
}

// catchUp waits until the state shows all that has happened on a remote so far.
func (s *Server) catchUp(ctx context.Context, location string) error {
	if location == "" || location == api.Local {
		return nil
	}
	peer, err := s.Remotes.Find(location)
	if err != nil {
		return err
	}
	return peer.Refresh(ctx)
}

// stateAt is the whole state, or that of one location.
func (s *Server) stateAt(location string) (api.State, error) {
	state, err := s.merged()
	if peer, unknown := s.Remotes.Find(location); unknown == nil {
		location = peer.Name
	}
	if location != "" {
		state = state.At(location)
	}
	return state, err
}

type located struct {
	Location string `query:"location" doc:"Only this machine's state, as if it were the only one."`
}

func (s *Server) getState(ctx context.Context, in *located) (api.State, error) {
	if err := s.catchUp(ctx, in.Location); err != nil {
		return api.State{}, err
	}
	return s.stateAt(in.Location)
}

func (s *Server) state() (api.State, error) {
	settings, err := s.Store.Settings()
	state := api.State{
		Service: s.Service, Settings: settings, Agents: s.Access.List(), Sandboxes: s.Sandboxes.List(),
		Approvals: s.Approvals.Waiting(), Jobs: s.Images.Jobs(), Revisions: s.Approvals.Revisions(),
	}
	state.Keys, state.Remedy = s.Vault.Keys(), s.Checker.Job()
	state.Revisions.HostRules, state.Revisions.Traffic = s.Relay.Revisions()
	state.Revisions.MCPServers = s.Features.MCPServers.Revision()
	state.Service.Watchers, state.Service.Recovery = s.Notifier.Watchers(), s.recovery()
	return state, err
}
