package main

import (
	"context"
	"reflect"

	"paddock/backend/api"
)

// change alters a sandbox in one call, so in whole or not at all, once the person has agreed to what the service warns of.
func (c *cli) change(ctx context.Context, name string, change api.ChangeSandbox, shares api.ChangeShares, yes bool) (api.Sandbox, error) {
	before, err := c.Sandbox(ctx, name)
	if err != nil {
		return before, err
	}
	if !reflect.ValueOf(shares).IsZero() {
		change.Shares = &shares
	}
	sandbox, err := onceAgreed(ctx, yes, func(confirmed bool) (api.Sandbox, error) {
		if change.Image != nil || change.Containers != nil || change.Browser != nil || change.Shares != nil && c.isRemote() {
			defer c.showDownload(ctx, before.Name)()
		}
		change.Confirmed = confirmed
		return c.Change(ctx, name, change)
	})
	if err != nil {
		return sandbox, err
	}
	if change.Shares != nil {
		c.noteSent(before, sandbox)
		noteShares(before, sandbox)
		c.catchUp(ctx, before, shares.Share)
	}
	if change.Containers != nil {
		noteContainers(sandbox)
	}
	if change.Browser != nil {
		c.warnBrowser(sandbox)
	}
	return sandbox, nil
}
