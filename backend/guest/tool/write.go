//go:build unix

package tool

import (
	"cmp"
	"context"

	"paddock/backend/api"
)

// Write creates or replaces a file in one step, and makes missing folders. An
// existing file keeps its mode, and a symlink to it stays a symlink.
func (ws Workspace) Write(ctx context.Context, args api.WriteArgs) (api.WriteResult, error) {
	if len(args.Content) > maxFileBytes {
		return api.WriteResult{}, api.Errorf(api.CodeTooLarge, "The content is larger than the limit of %d MiB.", maxFileBytes>>20).
			Then("Write it in parts and join them with exec.")
	}
	p, err := ws.locate(args.Path, writeFile)
	if err = cmp.Or(checkCancelled(ctx), err); err != nil {
		return api.WriteResult{}, err
	}
	defer p.lock()()
	parent, name, err := p.openParent(true)
	if err != nil {
		return api.WriteResult{}, fileError(p.shown, err)
	}
	defer parent.Close()
	if err := replace(parent, name, p.shown, []byte(args.Content)); err != nil {
		return api.WriteResult{}, fileError(p.shown, err)
	}
	return api.WriteResult{Success: true, Path: p.shown}, nil
}
