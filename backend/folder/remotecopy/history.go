package remotecopy

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
)

// Checkpoints lists those that the server has of the sandbox, and this device's from before its applies, newest first.
func (s Sandbox) Checkpoints(ctx context.Context) ([]api.Checkpoint, error) {
	list := []api.Checkpoint{}
	v, err := s.recall(ctx)
	if err != nil {
		return nil, err
	}
	set := v.set(nil)
	if err = s.server.Call(ctx, http.MethodGet, s.path("/checkpoints"), nil, &list); err != nil {
		return nil, err
	}
	return set.WithApplies(list)
}

// recall is look, and needs no server: an apply can be undone while that is away.
func (s Sandbox) recall(ctx context.Context) (view, error) {
	v, err := s.look(ctx)
	if !api.HasCode(err, api.CodeUnavailable) && !api.HasCode(err, api.CodeLost) {
		return v, err
	}
	entries, err := s.registry.of(s.name)
	for _, e := range slices.Backward(entries) {
		if strings.EqualFold(e.Remote, s.remote) && !v.hasSent(e.Folder) {
			v.sent, v.name = append(v.sent, e), e.Sandbox
		}
	}
	return v, err
}

// Since answers from this device's history if that holds the checkpoint since, and else makes the call that there returns.
// An until of the other side's is cleared, and means now.
func Since[Result any](ctx context.Context, s Sandbox, since string, until *string,
	here func(undo.Sandbox) (Result, error), there func() (method, route string, body any),
) (result Result, err error) {
	if since+*until != "" {
		v, err := s.recall(ctx)
		if err != nil {
			return result, err
		}
		home := v.set(nil).Originals
		isHome := home.Holds(since)
		if home.Holds(*until) != isHome {
			*until = ""
		}
		if isHome {
			return here(home)
		}
	}
	method, route, body := there()
	err = s.server.Call(ctx, method, s.path(route), body, &result)
	return result, err
}

// DeleteCheckpoint forgets one, on whichever side it lies.
func (s Sandbox) DeleteCheckpoint(ctx context.Context, id string) error {
	v, err := s.recall(ctx)
	if err != nil {
		return err
	}
	if home := v.set(nil).Originals; home.Holds(id) {
		return home.Delete(id)
	}
	return s.server.Call(ctx, http.MethodDelete, s.path("/checkpoints/"+url.PathEscape(id)), nil, nil)
}

// Undo carries out a plan: here if it takes an apply back, whose work is then pending again, and else on the server.
func (s Sandbox) Undo(ctx context.Context, request api.Undo) (api.Undone, error) {
	v, err := s.recall(ctx)
	if err != nil {
		return api.Undone{}, err
	}
	set := v.set(nil)
	undone, isHome, err := set.Undo(ctx, request)
	if isHome {
		tell(ctx, set)
		return undone, err
	}
	err = s.server.Call(ctx, http.MethodPost, s.path("/undo"), request, &undone)
	return undone, err
}
