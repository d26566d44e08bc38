package approval

import (
	"context"

	"paddock/backend/api"
)

type callKey struct{}

// ForCall marks the requests that are made under ctx as those of one call in a conversation.
func ForCall(ctx context.Context, call api.CallRef) context.Context {
	return context.WithValue(ctx, callKey{}, &call)
}

// CallOf returns the call that ctx was marked with, or nil.
func CallOf(ctx context.Context) *api.CallRef {
	call, _ := ctx.Value(callKey{}).(*api.CallRef)
	return call
}
