package undo

import (
	"context"

	"paddock/backend/folder/checkpoint"
)

// Refold takes a sandbox that runs from one list of folders to another, and lets its turn go on. It records the old folders,
// stops following them, calls change, and records the folders that this returns. The sandbox must not yet see those
// whose sources are joining, so nothing in them is its work. The caller then follows the new folders.
func (s Sandbox) Refold(ctx context.Context, joining []string, change func() ([]Folder, error)) (err error) {
	s.Unfollow()
	defer s.lock()()
	at := s.between(checkpoint.Quick)
	at.joining = joining
	_, _ = s.take(ctx, at) // a failure makes a Gap
	if s.Folders, err = change(); err != nil {
		return err
	}
	s.followed, s.refolds, at.ifChanged = s.Folders, s.refolds+1, len(joining) == 0
	_, _ = s.take(ctx, at)
	return ctx.Err()
}
