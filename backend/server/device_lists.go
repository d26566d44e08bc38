package server

import (
	"context"
	"slices"
	"time"

	"paddock/backend/api"
)

type allowsKey struct{}

func approvalOrigin(it api.Approval) (string, time.Time) { return it.Sandbox, it.CreatedAt }

func activityOrigin(it api.Activity) (string, time.Time) { return it.Sandbox, it.Time }

// forDevice leaves out of a list what belongs to a sandbox that the caller, if it is a device, may not use.
// What a removed sandbox left goes too: nothing tells what that one could reach.
func forDevice[T any](ctx context.Context, s *Server, list []T, origin func(T) (sandbox string, at time.Time)) []T {
	allows, device := ctx.Value(allowsKey{}).(api.Allowances)
	if !device || allows.Folders && allows.Host || len(list) == 0 {
		return list
	}
	open := map[string]time.Time{}
	for _, sandbox := range s.Sandboxes.List() {
		if (&deviceCall{Server: s, allows: allows}).mayUse(sandbox.Name) == nil {
			open[sandbox.Name] = sandbox.CreatedAt
		}
	}
	return slices.DeleteFunc(list, func(it T) bool {
		name, at := origin(it)
		created, found := open[name]
		return !found || at.Before(created.Truncate(time.Second))
	})
}
